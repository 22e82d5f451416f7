// The tables that Spark's plans name, and what the plans have shown of their partition columns.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/logs/log_sink.h"
#include "workloads/logs/sql/partition_values.h"
#include "workloads/logs/sql/sql_statement.h"

namespace lakesim {

// A table of the catalog, or a folder that a job reads or writes by its path.
struct SparkTable {
  ObjectPlace place;
  bool is_path = false;
};

class SparkTables {
 public:
  explicit SparkTables(LogSink& sink) : sink_(&sink) {}

  // Nothing if the table is not in the lake.
  std::optional<SparkTable> named(std::string_view name) const;

  // The path may be that of a table, a partition or a file. Nothing if it is a scratch folder or a
  // table's metadata.
  static std::optional<SparkTable> at_path(std::string_view path);

  TargetId target(const SparkTable& table, std::string_view partition = {});

  // `columns` are all of the table's partition columns, in order, with or without expression ids.
  void note_columns(const SparkTable& table, std::span<const std::string_view> columns);

  bool knows_columns(const SparkTable& table) const { return columns_.contains(table.place.table); }

  // The name of the partition that has these values. Nothing if the table is known to have more
  // partition columns, or if `spec` is empty.
  std::optional<std::string> partition_with(const SparkTable& table,
                                            std::span<const PartitionValue> spec) const;

  // The sink's number for an SQL condition on the table.
  std::uint32_t filter(const SparkTable& table, std::string_view condition, FilterUse use);

  // The same for a condition that has only partition columns, which it thereby reveals.
  std::uint32_t partition_filter(const SparkTable& table, std::string_view condition,
                                 FilterUse use);

 private:
  LogSink* sink_;
  SqlParser sql_{SqlDialect::trino};
  absl::flat_hash_map<std::string, std::vector<std::string>> columns_;  // By table.
};

}  // namespace lakesim
