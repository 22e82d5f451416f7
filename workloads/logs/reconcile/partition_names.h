// Which partition a name means, and which of two partitions is newer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/logs/reconcile/table_names.h"

namespace lakesim {

// `2024-03-01` as `20240301`; any other value as it is.
std::string undashed_date(std::string value);

// What the spellings of one partition have in common: `dt=2024-03-01/r=eu` gives `20240301/eu`.
std::string partition_values(std::string_view partition);

// The distinct targets that events use. They are ordered by table; within a table, the table itself
// comes first and then its partitions, oldest first.
struct ResolvedTargets {
  struct Target {
    std::uint32_t table = 0;
    std::string_view partition;  // Empty for none. Valid for as long as the names are unchanged.
  };

  std::vector<Target> targets;
  std::vector<TargetId> position;  // In `targets`, of each of the logs' targets that is used.
};

ResolvedTargets resolve_targets(const LogNames& names, const ResolvedTables& tables);

// Each target's table, and whether it names a partition. Every event asks both, in no order, so
// they are kept in one word, which lets far more of them stay in the processor's cache.
class TargetTables {
 public:
  explicit TargetTables(const ResolvedTargets& resolved) {
    words_.reserve(resolved.targets.size());
    for (const auto& [table, partition] : resolved.targets) {
      words_.push_back(table << 1 | (partition.empty() ? 0 : 1));
    }
  }

  std::uint32_t table_of(TargetId target) const { return words_[target] >> 1; }
  bool names_partition(TargetId target) const { return (words_[target] & 1) != 0; }

 private:
  std::vector<std::uint32_t> words_;
};

}  // namespace lakesim
