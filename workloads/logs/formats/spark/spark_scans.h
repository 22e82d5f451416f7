// The tables and partitions that the scans in a Spark plan read.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/json_tree.h"
#include "workloads/logs/formats/spark/spark_tables.h"

namespace lakesim {

class SparkScans {
 public:
  // Both must outlive this object.
  SparkScans(SparkTables& tables, LogSink& sink) : tables_(&tables), sink_(&sink) {}

  // `plan` is a `sparkPlanInfo`. The result is valid until the next call.
  std::span<const ReadClaim> reads_of(JsonValue plan, Timestamp time);

  // Forgets which data the last application held in memory.
  void start_application() { in_memory_.clear(); }

 private:
  void walk(JsonValue node, bool fills_memory);
  void read_file_scan(std::string_view name, JsonValue metadata);
  void read_hive_scan(std::string_view name, std::string_view text);
  void read_connector_scan(std::string_view name, std::string_view text);
  void add_reads(const SparkTable& table, const std::string& condition,
                 std::span<const std::string> partitions, std::size_t count);
  bool add_following_days(const SparkTable& table, const std::string& condition,
                          std::span<const std::string> partitions, std::size_t count);

  SparkTables* tables_;
  LogSink* sink_;
  absl::flat_hash_set<std::size_t> in_memory_;  // Hashes of the scans whose rows Spark has cached.

  // Of the current plan:
  Timestamp time_{};
  std::vector<ReadClaim> reads_;
};

}  // namespace lakesim
