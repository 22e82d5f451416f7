#include "workloads/logs/log_names.h"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

namespace lakesim {
namespace {

LogNames::Entry entry_of_key(std::string_view key) {
  Word table_length = 0;
  std::memcpy(&table_length, key.data() + key.size() - sizeof(Word), sizeof(Word));
  key.remove_suffix(sizeof(Word));
  return {key.substr(0, table_length), key.substr(table_length)};
}

// What the spellings of one partition have in common: `dt=2024-03-01/r=eu` gives `20240301/eu`.
std::string bare_values(std::string_view partition) {
  std::string values;
  std::size_t value_start = 0;
  for (const char letter : partition) {
    if (letter == '=') {
      values.resize(value_start);
    } else if (letter != '-') {
      values += letter;
      value_start = letter == '/' ? values.size() : value_start;
    }
  }
  return values;
}

}  // namespace

Target LogNames::target(std::string_view table, std::string_view partition,
                        PartitionSpelling spelling) {
  const auto table_length = static_cast<Word>(table.size());
  key_.resize(table.size() + partition.size() + sizeof(Word));
  char* end = std::ranges::copy(partition, std::ranges::copy(table, key_.data()).out).out;
  std::memcpy(end, &table_length, sizeof(Word));
  const auto [found, is_new] = targets_.try_emplace(key_, static_cast<Target>(used_.size()));
  if (is_new) {
    used_.push_back(false);
    by_values_.push_back(spelling == PartitionSpelling::values && !partition.empty());
  }
  return found->second;
}

LogNames::Sorted LogNames::sorted() const {
  std::vector<std::pair<Entry, Target>> used;
  for (const auto& [key, target] : targets_) {
    if (used_[target]) {
      used.emplace_back(entry_of_key(key), target);
    }
  }
  const auto names = [](const auto& each) {
    return std::tie(each.first.table, each.first.partition);
  };
  std::ranges::sort(used, {}, names);

  if (std::ranges::find(by_values_, true) != by_values_.end()) {
    absl::flat_hash_map<std::pair<std::string_view, std::string>, std::string_view> full_names;
    for (const auto& [entry, target] : used) {
      if (!by_values_[target] && !entry.partition.empty()) {
        full_names.try_emplace({entry.table, bare_values(entry.partition)}, entry.partition);
      }
    }
    for (auto& [entry, target] : used) {
      const auto full = full_names.find({entry.table, bare_values(entry.partition)});
      if (by_values_[target] && full != full_names.end()) {
        entry.partition = full->second;
      }
    }
    std::ranges::sort(used, {}, names);
  }

  Sorted sorted{.position = std::vector<Target>(used_.size())};
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (i == 0 || names(used[i]) != names(used[i - 1])) {
      sorted.entries.push_back(used[i].first);
    }
    sorted.position[used[i].second] = static_cast<Target>(sorted.entries.size() - 1);
  }
  return sorted;
}

}  // namespace lakesim
