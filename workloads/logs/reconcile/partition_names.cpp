#include "workloads/logs/reconcile/partition_names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <deque>
#include <tuple>
#include <utility>

#include "base/natural_order.h"
#include "io/url_text.h"

namespace lakesim {
namespace {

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
    std::string value(part.substr(part.find('=') + 1));
    url_decode(value, UrlPart::path);  // Hive writes a value's special characters as `%3A`.
    values.append(undashed_date(std::move(value))) += '/';
  }
  values.pop_back();
  return values;
}

ResolvedTargets resolve_targets(const LogNames& names, const ResolvedTables& tables) {
  struct Used {
    TargetId target;
    std::string_view identity;  // Of the partition, within its table.
  };
  const std::vector<std::string_view> partitions = names.partitions();
  const std::vector<bool> by_values = tables_spelled_by_values(names, tables, partitions);
  std::vector<std::vector<TargetId>> by_table(tables.tables.size());
  for (TargetId target = 0; target < partitions.size(); ++target) {
    if (names.targets()[target].is_used) {
      by_table[tables.of_spelling[names.targets()[target].table]].push_back(target);
    }
  }

  // Of the spellings of one partition, the longest comes first and gives the name.
  const auto precedes = [&](const Used& one, const Used& other) {
    if (one.identity != other.identity) {
      return precedes_naturally(one.identity, other.identity);
    }
    return std::pair(partitions[other.target].size(), partitions[one.target]) <
           std::pair(partitions[one.target].size(), partitions[other.target]);
  };
  ResolvedTargets resolved{.position = std::vector<TargetId>(partitions.size())};
  resolved.targets.reserve(partitions.size());
  std::deque<std::string> values;
  std::vector<Used> used;
  for (std::uint32_t table = 0; table < by_table.size(); ++table) {
    values.clear();
    used.clear();
    for (const TargetId target : by_table[table]) {
      std::string_view identity = partitions[target];
      if (by_values[table] && !identity.empty()) {
        identity = values.emplace_back(partition_values(identity) + '/');  // Never empty.
      }
      used.push_back({target, identity});
    }
    // Logs mostly name a table's partitions from the oldest on, and a merge sort gains from that.
    std::ranges::stable_sort(used, precedes);
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (i == 0 || used[i].identity != used[i - 1].identity) {
        resolved.targets.push_back({table, partitions[used[i].target]});
      }
      resolved.position[used[i].target] = static_cast<TargetId>(resolved.targets.size() - 1);
    }
  }
  return resolved;
}

}  // namespace lakesim
