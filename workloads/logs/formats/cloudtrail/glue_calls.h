// The calls to Glue's Data Catalog in a CloudTrail log.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <string>
#include <string_view>

#include "workloads/logs/formats/cloudtrail/glue_reads.h"
#include "workloads/logs/formats/cloudtrail/glue_writes.h"
#include "workloads/logs/sql/sql_statement.h"

namespace lakesim {

class GlueCalls {
 public:
  explicit GlueCalls(LogSink& sink) : sink_(&sink) {}

  // Takes a call that succeeded. Throws InputError, with no place.
  RowFate take(const TrailRecord& record);

  // Makes the claims, once all records have been taken. `window` is that of GlueReads.
  void finish(Duration window);

 private:
  // What the calls show of a table's partition columns. Glue names partitions by their values
  // alone.
  struct PartitionColumns {
    bool are_defined = false;  // A call has stored the table's definition.
    std::string in_filters;    // The one column that filters test.
    bool are_several = false;
  };

  const std::string& full_name(std::string_view table);
  TargetId table_target(std::string_view table);
  TargetId partition_target(JsonValue values);
  RowFate read_table();
  RowFate list_partitions();
  RowFate read_partitions(JsonValue list);
  RowFate define_table(GlueWrites::Call call);
  RowFate write_partition(GlueWrites::Call call, JsonValue values, JsonValue definition = {});
  RowFate write_partitions(GlueWrites::Call call, JsonValue list);

  LogSink* sink_;
  SqlParser sql_{SqlDialect::mysql};
  std::shared_ptr<GlueReads> reads_ = std::make_shared<GlueReads>();  // They outlive this object.
  GlueWrites writes_;
  absl::flat_hash_map<TargetId, PartitionColumns> columns_;
  const TrailRecord* record_ = nullptr;
  std::string name_;
  std::string partition_;
};

}  // namespace lakesim
