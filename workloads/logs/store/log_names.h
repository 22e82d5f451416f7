// The names of the tables and partitions that logs mention, as they spell them, each stored once.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "workloads/logs/claims.h"

namespace lakesim {

// One spelling of a table's name, and what the logs say under it.
struct SpelledTable {
  std::string name;
  std::uint32_t file = 0;  // The first log that has it.
  TableTraits traits;
  bool is_used = false;  // A row may be skipped after its names were looked up.
  bool is_read = false;
  bool spells_by_values = false;    // Some partition has PartitionSpelling::values.
  bool is_folder = false;           // It comes from a path that does not name the database.
  bool has_commit_objects = false;  // A log of objects shows its commits.
  bool has_filters = false;
};

class LogNames {
 public:
  struct Target {
    std::uint32_t table = 0;  // A position in `tables()`.
    bool is_used = false;
    bool is_read = false;
  };

  // Numbers stay below this, which leaves a word's top bits free for flags.
  static constexpr TargetId kMostTargets = TargetId{1} << 29;

  // Throws InputError if there are too many.
  TargetId target(std::string_view table, std::string_view partition, PartitionSpelling spelling,
                  std::uint32_t file);

  void mark_written(TargetId target) {
    if (!targets_[target].is_used) {
      targets_[target].is_used = table_of(target).is_used = true;
    }
  }
  void mark_read(TargetId target) {
    if (!targets_[target].is_read) {
      mark_first_read(target);
    }
  }

  SpelledTable& table_of(TargetId target) { return tables_[targets_[target].table]; }
  const std::deque<SpelledTable>& tables() const { return tables_; }  // In order of appearance.
  const std::vector<Target>& targets() const { return targets_; }

  // The partition of each target; empty for none. Valid until a target is added.
  std::vector<std::string_view> partitions() const;

 private:
  static constexpr std::uint32_t kNoPartition = 0;  // The number of the empty name.

  // Rows mostly name the same partition of a table as the row before, so that one is kept at hand.
  struct TableEntry {
    std::uint32_t position = 0;  // In `tables_`.
    std::optional<std::uint32_t> last_partition;
    TargetId last_target = 0;
  };

  TableEntry& entry_of(std::string_view table, std::uint32_t file);
  std::uint32_t number_of_partition(std::string_view partition);
  TargetId find_target(std::uint32_t table, std::uint32_t partition);
  void mark_first_read(TargetId target);

  // Tables and partition names are numbered apart. Many tables share their partitions' names, so
  // these two maps stay small enough for the processor's cache.
  absl::flat_hash_map<std::string, TableEntry> table_entries_;
  absl::flat_hash_map<std::string, std::uint32_t> partition_numbers_;

  // A query reads partitions whose numbers are near each other, so a table's targets are kept in
  // pages: by the table and the number divided by kPageSize, one more than each target, or 0.
  static constexpr std::uint32_t kPageSize = 6;
  absl::flat_hash_map<std::pair<std::uint32_t, std::uint32_t>, std::array<TargetId, kPageSize>>
      pages_;
  std::vector<Target> targets_;
  std::deque<SpelledTable> tables_;
};

}  // namespace lakesim
