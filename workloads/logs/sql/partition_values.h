// The values of partition columns: how a partition's name spells them, and how they compare.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lakesim {

// How Hive names the partition of the rows whose value is NULL.
inline constexpr std::string_view kNullPartitionValue = "__HIVE_DEFAULT_PARTITION__";

// Adds `column=value` to a partition's name, with special characters written as Hive writes them.
void append_partition_value(std::string& name, std::string_view column, std::string_view value);

// One part of a partition's name. The column is empty if the name gives only values.
struct PartitionValue {
  std::string column;  // In lower case.
  std::string value;   // With `%3A` and the like decoded.
};

// The parts of `dt=2024-03-01/region=eu`, or of `2024-03-01/eu`.
std::vector<PartitionValue> split_partition_name(std::string_view name);

// The columns alone, as the name spells them: `dt` and `region`.
std::vector<std::string_view> columns_of_partition(std::string_view name);

// No log gives a partition column's type, so it is told from the values. A column with values
// of several types has the last of them.
enum class ValueType : std::uint8_t {
  day,      // 2024-03-01 or 20240301
  time,     // 2024-03-01 10:00:00, 2024-03-01-10 or 2024030110
  integer,  // 9 or 09
  text,
};

ValueType type_of_value(std::string_view value);

// A key whose order as bytes is the order of the values, and which is the same for all spellings of
// one value. It is never empty. Nothing if `value` cannot be compared with values of the type.
std::optional<std::string> value_key(std::string_view value, ValueType type);

// The way back, in the spelling of `example`, which is another value of the column.
std::string value_of_key(std::string_view key, ValueType type, std::string_view example);

}  // namespace lakesim
