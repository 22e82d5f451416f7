#include "workloads/table_group.h"

namespace lakesim {

void TableGroup::declare(Keys& keys) {
  keys.add("count", count,
           "How many tables, named NAME_0, NAME_1 and so on. The default is one table, named NAME.",
           Limits::between(1, kMostTables));
  keys.add("match", match,
           "In place of `count`: takes a log's tables whose names fit a pattern such as "
           "`dw.fact_*`. The first group that matches wins.");
  keys.add("partitions", shape.partitions,
           "Partitions in each table at time 0; 0 is unpartitioned.",
           Limits::between(0, kMostPartitions));
  keys.add("files_per_partition", shape.files_per_partition,
           "Files in each partition, or in an unpartitioned table.",
           Limits::between(1, kMostFiles));
  keys.add("format", shape.layout.format, "The file format, which decides what a race does.");
  keys.add("file_size", shape.file_size, "Each file's size, rounded to the nearest whole row.");
  keys.add("row_size", shape.row_size, "The bytes that a row takes in a file, as stored.",
           Limits::between(1, 1 << 30));
  keys.add("header_size", shape.layout.header_size, "The bytes before a file's first row.",
           Limits::between(0, 1 << 30));
  keys.add("block_size", shape.layout.block_size, "The size of a Parquet row group or ORC stripe.",
           Limits::positive());
  keys.add("fresh_within", fresh_within, "How old an answer may be and still count as acceptable.",
           Limits::or_never());
}

void TableGroup::check() const {
  if (count && !match.empty()) {
    throw InputError("give count or match, not both");
  }
}

}  // namespace lakesim
