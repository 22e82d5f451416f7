// The partitions that no log names, but that queries show to be there by asking for them.
//
// A log of SQL names no partitions, and a log of writes only the new ones. But `dt = '2024-03-01'`
// implies that partition, and `dt >= today() - 7` implies one for each of those days.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "workloads/logs/pruning/partition_filter.h"
#include "workloads/logs/sql/constants/sql_constant.h"

namespace lakesim {

// The value_key of each of a partition's values.
using PartitionKeys = std::vector<std::string>;

// What limits the days that a range of dates implies.
struct ImpliedDayLimits {
  std::optional<LocalDay> first_day;  // Of the logs, if their times are dates.
  std::optional<LocalDay> last_day;

  // If the logs add partitions to the table, the newest of those. Later days are then not there.
  std::optional<LocalDay> newest_added;

  // How many more partitions the table has than the logs name, if the catalog says.
  std::optional<std::int64_t> unnamed;
};

// `named` are the partitions that logs name, and `asked` the filters of the queries that name
// none. The result is sorted, and has none of `named`.
std::vector<PartitionKeys> implied_partitions(std::span<const PartitionColumn> columns,
                                              std::span<const PartitionKeys> named,
                                              std::span<const PartitionFilter* const> asked,
                                              const ImpliedDayLimits& limits);

// The day of a key of the type `day` or `time`; nothing if it is only the start of a date.
std::optional<LocalDay> day_of_key(std::string_view key);

}  // namespace lakesim
