// A group of alike tables, as a scenario describes it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "base/drawn.h"

namespace lakesim {

enum class FileFormat : std::uint8_t { csv, json, csv_gzip, csv_multiline, parquet, orc };
constexpr std::array<std::string_view, 6> names_of(FileFormat /*any*/) {
  return {"csv", "json", "csv_gzip", "csv_multiline", "parquet", "orc"};
}

// How a table keeps track of its files.
enum class TableFormat : std::uint8_t { hive, iceberg, delta };
constexpr std::array<std::string_view, 3> names_of(TableFormat /*any*/) {
  return {"hive", "iceberg", "delta"};
}

inline constexpr std::int64_t kMostTables = 10'000'000;
inline constexpr std::int64_t kMostPartitions = 20'000'000;  // Of one table, at time 0.
inline constexpr std::int64_t kMostFiles = 20'000'000;       // Of one partition, at time 0.

// How rows lie in a file.
struct FileLayout {
  FileFormat format = FileFormat::parquet;
  Bytes header_size;
  Bytes block_size{128 << 20};
};

// What shapes the metadata of an Iceberg or Delta table.
struct HistorySettings {
  enum class Writer : std::uint8_t { spark, trino };
  friend constexpr std::array<std::string_view, 2> names_of(Writer /*any*/) {
    return {"spark", "trino"};
  }

  Writer written_by = Writer::spark;
  std::int64_t columns = 20;
  std::optional<std::int64_t> commits;  // Before time 0.
  Quota merge_manifests_at{100};
  Quota checkpoint_every{10};
  Duration log_retention = std::chrono::days(30);

  void declare(Options& options);
  bool operator==(const HistorySettings&) const = default;
};

// What a table holds at time 0.
struct TableShape {
  std::int64_t partitions = 0;
  bool partitioned = false;  // Even while it has no partitions.
  std::int64_t files_per_partition = 1;
  FileLayout layout;
  Drawn<Bytes> file_size{Bytes{128'000'000}};
  Bytes row_size{100};
  std::optional<TableFormat> table_format;  // If it is not given, see Workload::format_of.
  HistorySettings history;
};

struct TableGroup {
  std::string name;
  SourceLocation location;
  std::optional<std::int64_t> count;
  std::vector<std::string> match;
  TableShape shape;
  Duration fresh_within{};

  void declare(Options& options);
  void check() const;
};

}  // namespace lakesim
