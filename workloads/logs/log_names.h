// The names of the tables and partitions that logs mention, each stored once.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/spool.h"
#include "workloads/logs/claims.h"

namespace lakesim {

// `2024-03-01` as `20240301`; any other value as it is.
std::string undashed_date(std::string value);

class LogNames {
 public:
  struct Entry {
    std::string_view table;
    std::string_view partition;  // Empty for none.
  };

  // The targets that events use, in byte order of table and then partition.
  struct Sorted {
    std::vector<Entry> entries;      // Valid for as long as the names are left unchanged.
    std::vector<TargetId> position;  // In `entries`, of each target that was used.
  };

  TargetId target(std::string_view table, std::string_view partition, PartitionSpelling spelling);

  // A row may be skipped after its names were looked up; only marked ones count.
  void mark_used(TargetId target) { used_[target] = true; }

  Sorted sorted() const;

 private:
  // The key is the table, the partition and then the table's length.
  absl::flat_hash_map<std::string, TargetId> targets_;
  std::string key_;
  std::vector<bool> used_;
  std::vector<bool> by_values_;
};

}  // namespace lakesim
