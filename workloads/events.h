// What the simulation is fed: queries and writes in time order, from generators or logs.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/random.h"
#include "base/units.h"
#include "workloads/query_settings.h"
#include "workloads/selection.h"
#include "workloads/write_style.h"

namespace lakesim {

// A table's number in the Catalog.
using TableId = std::uint32_t;

// A partition name from a log, numbered within its table. The partitions that exist at time 0
// come first, oldest first; any higher label is a name that the log later adds.
using PartitionLabel = std::uint32_t;

struct TableRead {
  TableId table = 0;
  const Selection* select = nullptr;      // Used when `named` is empty.
  std::span<const PartitionLabel> named;  // Distinct.

  // Tells apart the partition filters that queries wrote for this table: equal filters have equal
  // numbers. 0 if the log does not give the filter.
  std::uint32_t filter = 0;
};

struct Event {
  bool is_query() const { return style == nullptr; }
  bool is_write() const { return style != nullptr; }

  Time at{};
  RandomKey
      key;  // For every draw on this event's behalf. It depends on the seed, never the policy.

  // A write has a style; a query has none.
  const WriteStyle* style = nullptr;

  // Of a write:
  TableId table = 0;
  std::optional<PartitionLabel> partition;  // In place of the style's selection.
  std::optional<Bytes> file_size;           // In place of the style's.
  std::uint32_t commit = 0;     // Writes with one number, other than 0, are parts of one commit.
  bool commit_goes_on = false;  // A later write has the same number.
  bool is_outside_period =
      false;               // A logged write before the period, given at time 0, or after it.
  bool scheduled = false;  // The number of such writes is not left to chance.

  // Of a query:
  std::span<const TableRead> reads;  // At least one.
  Duration read_delay{};
  const QuerySettings* settings = nullptr;
  std::uint32_t stream = 0;  // See StreamSet::position_of.
};

class EventSource {
 public:
  virtual ~EventSource() = default;

  // The next event, or null at the end. Times never go back, and writes come before the queries
  // of the same time. The event and its spans are valid until the next call; styles, selections
  // and settings for as long as the source.
  virtual const Event* next() = 0;

  // No more queries are needed. A source that would make them without end may leave them out.
  virtual void end_queries() {}
};

// All the sources as one. Ties go to writes, then to the earlier source.
std::unique_ptr<EventSource> merge_sources(std::vector<std::unique_ptr<EventSource>> sources);

}  // namespace lakesim
