// What the command in a Spark plan does to a table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/json_tree.h"
#include "workloads/logs/formats/spark/spark_tables.h"

namespace lakesim {

struct SparkCommand {
  std::vector<WriteClaim> writes;     // Without their times and ids.
  std::optional<TargetId> inspected;  // The table whose metadata it only reads.
  bool creates_table = false;
  bool creates_view = false;
  bool writes_to_path = false;  // The plan names no table for its writes.
  bool is_understood = true;

  // The ids of the accumulators in which an insert reports what it wrote.
  std::optional<std::int64_t> files_accumulator;
  std::optional<std::int64_t> bytes_accumulator;
};

class SparkCommands {
 public:
  // Both must outlive this object.
  SparkCommands(SparkTables& tables, LogSink& sink) : tables_(&tables), sink_(&sink) {}

  // `start` is a SparkListenerSQLExecutionStart. `overwrite_mode` is the application's
  // `spark.sql.sources.partitionOverwriteMode`.
  SparkCommand command_of(JsonValue start, std::string_view overwrite_mode);

 private:
  using Arguments = std::span<const std::string_view>;

  void read_file_insert(JsonValue node, Arguments arguments, std::string_view overwrite_mode);
  void read_hive_insert(JsonValue node, Arguments arguments);
  void read_iceberg_write(std::string_view text);
  void read_table_command(std::string_view name, std::string_view description);
  void add_insert(JsonValue node, const SparkTable& table, bool overwrites,
                  std::vector<PartitionValue> spec, Arguments columns);
  void add_write(const SparkTable& table, Action action, std::span<const PartitionValue> spec = {});

  SparkTables* tables_;
  LogSink* sink_;
  SparkCommand command_;
};

}  // namespace lakesim
