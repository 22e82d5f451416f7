#include "workloads/logs/store/log_names.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace lakesim {

TargetId LogNames::target(std::string_view table, std::string_view partition,
                          PartitionSpelling spelling, std::uint32_t file) {
  const auto table_length = static_cast<std::uint32_t>(table.size());
  key_.resize(table.size() + partition.size() + sizeof table_length);
  char* end = std::ranges::copy(partition, std::ranges::copy(table, key_.data()).out).out;
  std::memcpy(end, &table_length, sizeof table_length);
  const auto [found, is_new] = ids_.try_emplace(key_, static_cast<TargetId>(targets_.size()));
  if (is_new) {
    if (targets_.size() == kMostTargets) {
      ids_.erase(found);
      throw InputError("the logs name more partitions than the limit of " +
                       with_commas(kMostTargets));
    }
    auto position = table_positions_.find(table);
    if (position == table_positions_.end()) {
      tables_.push_back({.name = std::string(table), .file = file});
      position = table_positions_.emplace(tables_.back().name, tables_.size() - 1).first;
    }
    targets_.push_back({.table = position->second});
  }
  if (spelling == PartitionSpelling::values && !partition.empty()) {
    table_of(found->second).spells_by_values = true;
  }
  return found->second;
}

void LogNames::mark_written(TargetId target) {
  targets_[target].is_used = table_of(target).is_used = true;
}

void LogNames::mark_first_read(TargetId target) {
  targets_[target].is_used = table_of(target).is_used = true;
  targets_[target].is_read = table_of(target).is_read = true;
}

std::vector<std::string_view> LogNames::partitions() const {
  std::vector<std::string_view> partitions(targets_.size());
  for (const auto& [key, target] : ids_) {
    std::string_view partition = key;
    partition.remove_prefix(tables_[targets_[target].table].name.size());
    partition.remove_suffix(sizeof(std::uint32_t));
    partitions[target] = partition;
  }
  return partitions;
}

}  // namespace lakesim
