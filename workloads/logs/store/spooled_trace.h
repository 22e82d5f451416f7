// The Trace that logs become: their events in time order in a spool, and what they add up to.
#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "workloads/logs/store/records.h"
#include "workloads/trace.h"

namespace lakesim {

// Where a target lies among the trace's tables.
struct TargetAddress {
  static constexpr PartitionLabel kNoLabel = std::numeric_limits<PartitionLabel>::max();

  std::uint32_t table = 0;
  PartitionLabel label = kNoLabel;
};

class SpooledTrace final : public Trace {
 public:
  TraceFacts known;
  std::vector<QueryKind> kinds;
  std::vector<TargetAddress> addresses;  // By the targets of the events.
  std::vector<bool> commit_goes_on;      // For each write, whether its commit has a later one.

  // Events are appended in time order. A query's reads are packed and distinct, and those of one
  // table are neighbours. A write is `own` if its origin is the replayed engine.
  void append_query(Time at, Word kind, Words reads);
  void append_write(Time at, const WriteRecord& write);

  const TraceFacts& facts() const override { return known; }
  std::unique_ptr<EventSource> replay(std::span<const TableId> table_ids,
                                      std::span<const LogFile> logs, RandomKey key,
                                      TimeSpan period) const override;

  const Spool& spool() const { return spool_; }

 private:
  Spool spool_;  // Each record is a time in two words, and then a write's body or a kind and reads.
};

}  // namespace lakesim
