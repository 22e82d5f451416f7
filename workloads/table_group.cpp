#include "workloads/table_group.h"

namespace lakesim {

void TableGroup::declare(Options& options) {
  options.add(
      "count", count,
      "How many tables, named NAME_0, NAME_1 and so on. The default is one table, named NAME.",
      Limits::between(1, kMostTables));
  options.add("match", match,
              "In place of `count`: takes a log's tables whose names fit a pattern such as "
              "`dw.fact_*`. The first group that matches wins.");
  options.add("partitions", shape.partitions,
              "Partitions in each table at time 0; 0 is unpartitioned.",
              Limits::between(0, kMostPartitions));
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
  if (count && !match.empty()) {
    throw InputError("give count or match, not both");
  }
}

}  // namespace lakesim
