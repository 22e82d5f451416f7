// Turns the reads and writes that have filters into reads and writes of partitions.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "workloads/logs/pruning/resolved_filters.h"
#include "workloads/logs/reconcile/log_caveats.h"

namespace lakesim {

// What the events so far have shown of a partition.
enum class Existence : std::uint8_t {
  unknown,  // Nothing has shown the partition yet. If nothing adds it, it was always there.
  present,
  dropped,
};

// All targets are positions in `targets`.
class PartitionChooser {
 public:
  // The arguments must outlive this object. `existence` and `use` are by target, and are kept up to
  // date by the caller as it goes through the events in time order.
  PartitionChooser(const ResolvedFilters& filters, const ResolvedTargets& targets,
                   std::span<const LoggedTable> tables, std::span<const Existence> existence,
                   std::span<const TargetUse> use)
      : filters_(&filters), targets_(&targets), tables_(tables), existence_(existence), use_(use) {}

  // Replaces a query's reads by those of the partitions that it asked for and that exist at `time`.
  // Their filters become numbers for TableRead::filter. A read whose statement shows that it takes
  // the whole table comes out as `found`.
  void choose(Timestamp time, std::vector<ReadClaim>& reads);

  // Visits the writes that one with a filter stands for: one for each partition that it passes.
  // They are marked `if_present`, for it is not yet known which partitions exist at their time.
  void choose(WriteRecord write, const std::function<void(const WriteRecord&)>& visit);

  bool exists(TargetId partition) const {
    return existence_[partition] == Existence::present ||
           (existence_[partition] == Existence::unknown && !filters_->is_added_by_log(partition));
  }

  // Says for what share of the queries the partitions could not be worked out.
  void report(TraceFacts& facts) const;

 private:
  const LoggedTable& table_of(TargetId target) const {
    return tables_[targets_->targets[target].table];
  }
  void choose_asked(const ReadClaim& read, const ResolvedFilter& filter, LocalDay today);
  void correct_reported(std::span<const ReadClaim> reported, const ResolvedFilter& filter);

  const ResolvedFilters* filters_;
  const ResolvedTargets* targets_;
  std::span<const LoggedTable> tables_;
  std::span<const Existence> existence_;
  std::span<const TargetUse> use_;
  std::vector<ReadClaim> chosen_;

  std::int64_t queries_ = 0;
  std::int64_t queries_pruned_ = 0;  // Their partitions come from their statements alone.
  std::int64_t queries_not_worked_out_ = 0;
  const LoggedTable* not_worked_out_ = nullptr;  // An example of their tables.
  std::int64_t drops_not_worked_out_ = 0;
};

}  // namespace lakesim
