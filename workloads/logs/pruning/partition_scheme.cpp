#include "workloads/logs/pruning/partition_scheme.h"

#include <algorithm>
#include <utility>

namespace lakesim {

PartitionScheme::PartitionScheme(std::string_view from_catalog,
                                 std::span<const std::string_view> partitions,
                                 std::string_view from_statements) {
  const auto with_columns = std::ranges::find_if(
      partitions, [](std::string_view name) { return name.find('=') != std::string_view::npos; });
  const bool is_from_names = from_catalog.empty() && with_columns != partitions.end();
  const std::string_view list = is_from_names          ? *with_columns
                                : from_catalog.empty() ? from_statements
                                                       : from_catalog;
  for (PartitionValue& part : split_partition_name(list)) {
    columns_.push_back({std::move(is_from_names ? part.column : part.value), ValueType::day});
  }
  examples_.resize(columns_.size());
  for (const std::string_view partition : partitions) {
    const std::vector<PartitionValue> parts = split_partition_name(partition);
    const auto fits = [](const PartitionValue& part, const PartitionColumn& column) {
      return part.column.empty() || part.column == column.name;
    };
    if (!std::ranges::equal(parts, columns_, fits)) {
      columns_.clear();
      examples_.clear();
      return;
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::string& value = parts[i].value;
      if (value != kNullPartitionValue) {
        columns_[i].type = std::max(columns_[i].type, type_of_value(value));
        // The least value shows whether numbers are padded with zeros.
        examples_[i] = {examples_[i].is_named ? std::min(examples_[i].value, value) : value, true};
      }
    }
  }
}

bool PartitionScheme::lacks_types() const {
  return !std::ranges::all_of(examples_, &Example::is_named);
}

void PartitionScheme::learn_types(RowFilter filter) {
  while (!filter.empty()) {
    FilterElement test = take_filter_element(filter);
    const auto column = std::ranges::find(columns_, test.column, &PartitionColumn::name);
    if (column == columns_.end() || test.op == FilterOp::starts_with) {
      continue;
    }
    Example& example = examples_[column - columns_.begin()];
    while (!example.is_named && !test.values.empty()) {
      std::string_view value = test.take_value();
      // A range of days may have a time for a bound, as in `dt >= now() - INTERVAL 7 DAY`.
      if (test.op != FilterOp::in && type_of_value(value) == ValueType::time && value[4] == '-') {
        value = value.substr(0, std::string_view("2024-03-01").size());
      }
      // One date shows a column of dates, whatever else a query may compare it with.
      if (const ValueType type = type_of_value(value);
          example.value.empty() || type < column->type) {
        column->type = type;
        example.value = value;
      }
    }
  }
}

PartitionKeys PartitionScheme::keys_of(std::string_view partition) const {
  PartitionKeys keys;
  for (const PartitionValue& part : split_partition_name(partition)) {
    keys.push_back(part.value == kNullPartitionValue
                       ? ""
                       : value_key(part.value, columns_[keys.size()].type).value_or(""));
  }
  return keys;
}

std::string PartitionScheme::name_of(const PartitionKeys& keys) const {
  std::string name;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::string& example = examples_[i].value;
    append_partition_value(
        name, columns_[i].name,
        keys[i].empty()
            ? ""
            : value_of_key(keys[i], columns_[i].type, example.empty() ? "2024-03-01" : example));
  }
  return name;
}

std::optional<std::size_t> PartitionScheme::date_column() const {
  const auto column = std::ranges::find_if(
      columns_, [](const PartitionColumn& each) { return each.type <= ValueType::time; });
  return column == columns_.end() ? std::nullopt
                                  : std::optional<std::size_t>(column - columns_.begin());
}

}  // namespace lakesim
