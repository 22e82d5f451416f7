#include "workloads/logs/store/log_names.h"

#include "base/text.h"

namespace lakesim {

LogNames::TableEntry& LogNames::entry_of(std::string_view table, std::uint32_t file) {
  const auto known = table_entries_.find(absl::string_view(table.data(), table.size()));
  if (known != table_entries_.end()) {
    return known->second;
  }
  TableEntry& entry = table_entries_[std::string(table)];
  entry.position = static_cast<std::uint32_t>(tables_.size());
  tables_.push_back({.name = std::string(table), .file = file});
  return entry;
}

std::uint32_t LogNames::number_of_partition(std::string_view partition) {
  if (partition.empty()) {
    return kNoPartition;
  }
  const auto known = partition_numbers_.find(absl::string_view(partition.data(), partition.size()));
  if (known != partition_numbers_.end()) {
    return known->second;
  }
  const auto number = static_cast<std::uint32_t>(partition_numbers_.size() + 1);
  partition_numbers_.emplace(std::string(partition), number);
  return number;
}

TargetId LogNames::find_target(std::uint32_t table, std::uint32_t partition) {
  TargetId& known = pages_[{table, partition / kPageSize}][partition % kPageSize];
  if (known == 0) {
    if (targets_.size() == kMostTargets) {
      throw InputError("the logs name more partitions than the limit of " +
                       with_commas(kMostTargets));
    }
    targets_.push_back({.table = table});
    known = static_cast<TargetId>(targets_.size());
  }
  return known - 1;
}

[[gnu::flatten]] TargetId LogNames::target(std::string_view table, std::string_view partition,
                                           PartitionSpelling spelling, std::uint32_t file) {
  TableEntry& entry = entry_of(table, file);
  if (const std::uint32_t number = number_of_partition(partition); number != entry.last_partition) {
    entry.last_target = find_target(entry.position, number);
    entry.last_partition = number;
  }
  if (spelling == PartitionSpelling::values && !partition.empty()) {
    tables_[entry.position].spells_by_values = true;
  }
  return entry.last_target;
}

void LogNames::mark_first_read(TargetId target) {
  targets_[target].is_used = table_of(target).is_used = true;
  targets_[target].is_read = table_of(target).is_read = true;
}

std::vector<std::string_view> LogNames::partitions() const {
  std::vector<std::string_view> names(partition_numbers_.size() + 1);
  for (const auto& [name, number] : partition_numbers_) {
    names[number] = name;
  }
  std::vector<std::string_view> partitions(targets_.size());
  for (const auto& [numbers, page] : pages_) {
    for (std::uint32_t place = 0; place < kPageSize; ++place) {
      if (page[place] != 0) {
        partitions[page[place] - 1] = names[numbers.second * kPageSize + place];
      }
    }
  }
  return partitions;
}

}  // namespace lakesim
