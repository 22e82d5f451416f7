#include "workloads/logs/reconcile/partition_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <tuple>
#include <utility>

namespace lakesim {
namespace {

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

// Removes the digits that `text` starts with, and returns them without leading zeros.
std::string_view take_leading_number(std::string_view& text) {
  std::string_view number(text.begin(), std::ranges::find_if_not(text, absl::ascii_isdigit));
  text.remove_prefix(number.size());
  number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
  return number;
}

// Whether each table's partitions are told apart by their values alone. They are if a log asks for
// it, or if the table has partitions both with and without the names of their columns.
std::vector<bool> tables_spelled_by_values(const LogNames& names, const ResolvedTables& tables,
                                           std::span<const std::string_view> partitions) {
  std::vector<bool> by_values(tables.tables.size());
  std::vector<std::optional<bool>> names_columns(tables.tables.size());
  for (TargetId target = 0; target < partitions.size(); ++target) {
    const LogNames::Target& spelled = names.targets()[target];
    if (spelled.is_used && !partitions[target].empty()) {
      const std::uint32_t table = tables.of_spelling[spelled.table];
      const bool has_column = partitions[target].find('=') != std::string_view::npos;
      if (names.tables()[spelled.table].spells_by_values || names_columns[table] == !has_column) {
        by_values[table] = true;
      }
      names_columns[table] = has_column;
    }
  }
  return by_values;
}

}  // namespace

std::string undashed_date(std::string value) {
  if (value.size() == 10 && value[4] == '-' && value[7] == '-') {
    std::erase(value, '-');
  }
  return value;
}

std::string partition_values(std::string_view partition) {
  std::string values;
  for (const auto part :
       absl::StrSplit(absl::string_view(partition.data(), partition.size()), '/')) {
    std::string value = percent_decoded(std::string(part.substr(part.find('=') + 1)));
    values.append(undashed_date(std::move(value))) += '/';
  }
  values.pop_back();
  return values;
}

bool precedes_naturally(std::string_view one, std::string_view other) {
  // What the two have in common is passed over, back to the start of any number that it ends in.
  std::size_t common = std::ranges::mismatch(one, other).in1 - one.begin();
  while (common > 0 && absl::ascii_isdigit(one[common - 1])) {
    --common;
  }
  std::string_view left = one.substr(common);
  std::string_view right = other.substr(common);
  while (!left.empty() && !right.empty()) {
    if (absl::ascii_isdigit(left.front()) && absl::ascii_isdigit(right.front())) {
      const std::string_view left_number = take_leading_number(left);
      const std::string_view right_number = take_leading_number(right);
      if (left_number != right_number) {
        return std::pair(left_number.size(), left_number) <
               std::pair(right_number.size(), right_number);
      }
    } else if (left.front() != right.front()) {
      return left < right;
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() && right.empty() ? one < other : left.empty();
}

ResolvedTargets resolve_targets(const LogNames& names, const ResolvedTables& tables) {
  struct Used {
    std::uint32_t table;
    TargetId target;
    std::string_view identity;  // Of the partition, within its table.
  };
  const std::vector<std::string_view> partitions = names.partitions();
  const std::vector<bool> by_values = tables_spelled_by_values(names, tables, partitions);
  std::deque<std::string> values;
  std::vector<Used> used;
  used.reserve(partitions.size());
  for (TargetId target = 0; target < partitions.size(); ++target) {
    if (names.targets()[target].is_used) {
      const std::uint32_t table = tables.of_spelling[names.targets()[target].table];
      std::string_view identity = partitions[target];
      if (by_values[table] && !identity.empty()) {
        identity = values.emplace_back(partition_values(identity) + '/');  // Never empty.
      }
      used.push_back({table, target, identity});
    }
  }

  // Of the spellings of one partition, the longest comes first and gives the name.
  std::ranges::sort(used, [&](const Used& one, const Used& other) {
    if (one.table != other.table) {
      return one.table < other.table;
    }
    if (one.identity != other.identity) {
      return precedes_naturally(one.identity, other.identity);
    }
    return std::pair(partitions[other.target].size(), partitions[one.target]) <
           std::pair(partitions[one.target].size(), partitions[other.target]);
  });
  ResolvedTargets resolved{.position = std::vector<TargetId>(partitions.size())};
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (i == 0 || used[i].table != used[i - 1].table || used[i].identity != used[i - 1].identity) {
      resolved.targets.push_back({used[i].table, partitions[used[i].target]});
    }
    resolved.position[used[i].target] = static_cast<TargetId>(resolved.targets.size() - 1);
  }
  return resolved;
}

}  // namespace lakesim
