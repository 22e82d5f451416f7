#include "workloads/table_group.h"

#include <algorithm>

namespace lakesim {

void HistorySettings::declare(Options& options) {
  options.add("written_by", written_by,
              "Trino's compaction rewrites every file, and on Delta writes a checkpoint; its "
              "`VACUUM` makes no commit.");
  options.add("columns", columns, "The table's width. Metadata has statistics for each column.",
              Limits::between(1, 100'000));
  options.add(
      "commits", commits,
      "How many commits the table has had at time 0. The default is one for each partition.",
      Limits::between(1, 1e9));
  options.add("merge_manifests_at", merge_manifests_at,
              "Iceberg merges small manifests when there are this many. `unlimited` gives fast "
              "appends, which never merge, as streaming writers make.");
  options.add("checkpoint_every", checkpoint_every,
              "Delta writes a checkpoint every this many commits.");
  options.add("log_retention", log_retention,
              "Delta deletes a log file this long after a checkpoint has replaced it.",
              Limits::or_never());
}

void TableGroup::declare(Options& options) {
  options.add(
      "count", count,
      "How many tables, named NAME_0, NAME_1 and so on. The default is one table, named NAME.",
      Limits::between(1, kMostTables));
  options.add("match", match,
              "In place of `count`: takes a log's tables whose names fit a pattern such as "
              "`dw.fact_*`. The first group that matches wins.");
  options.add("table_format", shape.table_format,
              "The default is what a log or the catalog says; else `iceberg` for a table that gets "
              "`commit_snapshot` or `expire_snapshots`; else `hive`.");
  options.add("history", shape.history, "For Iceberg and Delta tables.")
      .written_if(shape.table_format || shape.history != HistorySettings());
  options.add("partitions", shape.partitions,
              "Partitions in each table at time 0; 0 is unpartitioned.",
              Limits::between(0, kMostPartitions));
  options
      .add("partitioned", shape.partitioned,
           "With `partitions: 0`: the tables start empty, and writes add their partitions.")
      .written_if(shape.partitioned);
  options.add("files_per_partition", shape.files_per_partition,
              "Files in each partition, or in an unpartitioned table.",
              Limits::between(1, kMostFiles));
  options.add("format", shape.layout.format, "The file format, which decides what a race does.");
  options.add("file_size", shape.file_size, "Each file's size, rounded to the nearest whole row.");
  options.add("row_size", shape.row_size, "The bytes that a row takes in a file, as stored.",
              Limits::between(1, 1 << 30));
  options.add("header_size", shape.layout.header_size, "The bytes before a file's first row.",
              Limits::between(0, 1 << 30));
  options.add("block_size", shape.layout.block_size,
              "The size of a Parquet row group or ORC stripe.", Limits::positive());
  options.add("fresh_within", fresh_within,
              "How old an answer may be and still count as acceptable.", Limits::or_never());
}

void TableGroup::check() const {
  constexpr std::int64_t kMostLogFiles = 1'000'000;
  if (std::min(shape.history.commits.value_or(0), shape.history.checkpoint_every.count) >
      kMostLogFiles) {
    throw InputError(
        "a log may have at most 1,000,000 commits after its last checkpoint at time 0");
  }
  if (count && !match.empty()) {
    throw InputError("give count or match, not both");
  }
}

}  // namespace lakesim
