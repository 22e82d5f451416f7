#include "workloads/logs/log_names.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <deque>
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

// Hive writes the special characters of a partition's value as `%3A`.
std::string percent_decoded(std::string value) {
  for (auto at = value.find('%'); at != std::string::npos; at = value.find('%', at + 1)) {
    int code = 0;
    if (at + 2 < value.size() &&
        std::from_chars(&value[at + 1], &value[at + 3], code, 16).ptr == &value[at + 3]) {
      value.replace(at, 3, 1, static_cast<char>(code));
    }
  }
  return value;
}

// What the spellings of one partition have in common: `dt=2024-03-01/r=eu` gives `20240301/eu`.
std::string bare_values(std::string_view partition) {
  std::string values;
  for (const auto part :
       absl::StrSplit(absl::string_view(partition.data(), partition.size()), '/')) {
    std::string value = percent_decoded(std::string(part.substr(part.find('=') + 1)));
    values.append(undashed_date(std::move(value))) += '/';
  }
  values.pop_back();
  return values;
}

}  // namespace

std::string undashed_date(std::string value) {
  if (value.size() == 10 && value[4] == '-' && value[7] == '-') {
    std::erase(value, '-');
  }
  return value;
}

TargetId LogNames::target(std::string_view table, std::string_view partition,
                          PartitionSpelling spelling) {
  const auto table_length = static_cast<Word>(table.size());
  key_.resize(table.size() + partition.size() + sizeof(Word));
  char* end = std::ranges::copy(partition, std::ranges::copy(table, key_.data()).out).out;
  std::memcpy(end, &table_length, sizeof(Word));
  const auto [found, is_new] = targets_.try_emplace(key_, static_cast<TargetId>(used_.size()));
  if (is_new) {
    used_.push_back(false);
    by_values_.push_back(spelling == PartitionSpelling::values && !partition.empty());
  }
  return found->second;
}

LogNames::Sorted LogNames::sorted() const {
  struct Used {
    Entry entry;
    std::string_view identity;  // Of the partition, within its table.
    TargetId target;
  };
  std::vector<Used> used;
  absl::flat_hash_set<std::string_view> tables_by_values;
  for (const auto& [key, target] : targets_) {
    const Entry entry = entry_of_key(key);
    if (used_[target]) {
      used.push_back({entry, entry.partition, target});
    }
    if (used_[target] && by_values_[target]) {
      tables_by_values.insert(entry.table);
    }
  }
  std::deque<std::string> values;
  for (Used& each : used) {
    if (!each.identity.empty() && tables_by_values.contains(each.entry.table)) {
      each.identity = values.emplace_back(bare_values(each.identity));
    }
  }

  // Of the spellings of one partition, the longest gives the name.
  std::ranges::sort(used, {}, [](const Used& each) {
    const auto& [table, partition] = each.entry;
    return std::tuple(table, !partition.empty(), each.identity, ~partition.size(), partition);
  });
  const auto identity = [](const Used& each) {
    return std::tuple(each.entry.table, each.entry.partition.empty(), each.identity);
  };
  Sorted sorted{.position = std::vector<TargetId>(used_.size())};
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (i == 0 || identity(used[i]) != identity(used[i - 1])) {
      sorted.entries.push_back(used[i].entry);
    }
    sorted.position[used[i].target] = static_cast<TargetId>(sorted.entries.size() - 1);
  }
  return sorted;
}

}  // namespace lakesim
