#include "workloads/logs/formats/spark/spark_tables.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "workloads/logs/formats/spark/plan_text.h"
#include "workloads/logs/sql/statement_claims.h"

namespace lakesim {

std::optional<SparkTable> SparkTables::named(std::string_view name) const {
  SparkTable table{.place = {.table = spark_table_name(name)}};
  const std::string_view dotted = table.place.table;
  const std::string_view catalog =
      std::ranges::count(dotted, '.') > 1 ? dotted.substr(0, dotted.find('.')) : "";
  if (dotted.empty() || !sink_->keeps_catalog(catalog, may_be_lake_catalog(catalog))) {
    return std::nullopt;
  }
  return table;
}

std::optional<SparkTable> SparkTables::at_path(std::string_view path) {
  const std::string_view last = path.substr(path.rfind('/') + 1);
  const bool is_file =
      last.find('.') != std::string_view::npos && last.find('=') == std::string_view::npos;
  const ObjectPlace place = place_of_object(std::string(path) + (is_file ? "" : "/file"));
  if (place.role != ObjectRole::data_file) {
    return std::nullopt;
  }
  return SparkTable{place, true};
}

TargetId SparkTables::target(const SparkTable& table, std::string_view partition) {
  if (!table.is_path) {
    return sink_->target(table.place.table, partition);
  }
  ObjectPlace place = table.place;
  place.partition = partition;
  return sink_->target(place);
}

void SparkTables::note_columns(const SparkTable& table, std::span<const std::string_view> columns) {
  std::vector<std::string>& known = columns_[table.place.table];
  known.clear();
  for (const std::string_view column : columns) {
    known.push_back(absl::AsciiStrToLower(without_expression_ids(column)));
  }
  if (!known.empty()) {
    sink_->describe(target(table),
                    {.is_partitioned = true, .partition_columns = absl::StrJoin(known, "/")});
  }
}

std::optional<std::string> SparkTables::partition_with(const SparkTable& table,
                                                       std::span<const PartitionValue> spec) const {
  std::string name;
  const auto columns = columns_.find(table.place.table);
  if (columns == columns_.end() || columns->second.empty()) {
    for (const PartitionValue& part : spec) {
      append_partition_value(name, part.column, part.value);
    }
    return spec.empty() ? std::nullopt : std::optional(name);
  }
  for (const std::string& column : columns->second) {
    const auto part = std::ranges::find(spec, column, &PartitionValue::column);
    if (part == spec.end()) {
      return std::nullopt;
    }
    append_partition_value(name, column, part->value);
  }
  return name;
}

std::uint32_t SparkTables::filter(const SparkTable& table, std::string_view condition,
                                  FilterUse use) {
  return sink_->filter({target(table), condition.empty() ? "" : sql_.filter_of(condition), use});
}

std::uint32_t SparkTables::partition_filter(const SparkTable& table, std::string_view condition,
                                            FilterUse use) {
  const TargetId whole = target(table);
  const std::string filter = condition.empty() ? "" : sql_.filter_of(condition);
  if (!filter.empty() && !knows_columns(table)) {
    sink_->describe(whole,
                    {.is_partitioned = true, .partition_columns = columns_in_filter(filter)});
  }
  return sink_->filter({whole, filter, use});
}

}  // namespace lakesim
