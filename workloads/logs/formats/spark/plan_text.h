// The text in which Spark prints the nodes of a plan. It is made for people, and quotes no values.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workloads/logs/sql/partition_values.h"

namespace lakesim {

// The parts of `text` between the separators that lie outside all brackets.
std::vector<std::string_view> split_outside_brackets(std::string_view text,
                                                     std::string_view separator = ", ");

// The items of `[a, b]`, `(a, b)` or `Map(a, b)`. Whatever follows the closing bracket is ignored.
std::vector<std::string_view> items_in_brackets(std::string_view text);

// Whether Spark left something out, as in `[a, b, ... 3 more fields]`.
bool is_abbreviated(std::string_view text);

// `dt#56` or `id#55L` as `dt` or `id`.
std::string without_expression_ids(std::string_view text);

// Spark's `[isnotnull(dt#5), (dt#5 = 2024-03-02)]` as an SQL condition. Comparisons with
// sub-queries are left out, because Spark makes them only after it has listed the partitions.
std::string sql_of_partition_filters(std::string_view filters);

// The items of `[dt=2024-03-01]`, `[dt=Some(2024-03-01), hour=None]` or `Map(dt -> 2024-03-01)`.
// A column without a value is left out.
std::vector<PartitionValue> partition_spec_in(std::string_view text);

// `` `spark_catalog`.`dw`.`orders` `` as `dw.orders`. Any other catalog stays in the name.
std::string spark_table_name(std::string_view text);

}  // namespace lakesim
