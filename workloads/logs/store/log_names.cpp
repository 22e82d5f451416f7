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
  const auto [found, is_new] =
      ids_.try_emplace({table, partition}, static_cast<TargetId>(targets_.size()));
  if (is_new) {
    if (targets_.size() == kMostTargets) {
      ids_.erase(found);
      throw InputError("the logs name more partitions than the limit of " +
                       with_commas(kMostTargets));
    }
    targets_.push_back({.table = table});
  }
  return found->second;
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
  for (const auto& [numbers, target] : ids_) {
    partitions[target] = names[numbers.second];
  }
  return partitions;
}

}  // namespace lakesim
