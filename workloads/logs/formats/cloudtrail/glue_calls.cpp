#include "workloads/logs/formats/cloudtrail/glue_calls.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "workloads/logs/sql/statement_claims.h"

namespace lakesim {

RowFate GlueCalls::take(const TrailRecord& record) {
  using enum GlueWrites::Call;
  record_ = &record;
  const JsonValue request = record.request;
  if (!request["databaseName"]) {
    return request ? "neither reads nor changes a table" : "call without its parameters";
  }
  switch (sql_word(record.name)) {
    case "GetTable"_sql:
    case "GetUnfilteredTableMetadata"_sql:
      return read_table();
    case "GetPartitions"_sql:
    case "GetUnfilteredPartitionsMetadata"_sql:
      return list_partitions();
    case "GetPartition"_sql:
    case "GetUnfilteredPartitionMetadata"_sql:
      reads_->add(record, table_target(request["tableName"].text()),
                  {partition_target(request["partitionValues"])});
      return kUsed;
    case "BatchGetPartition"_sql:
      return read_partitions(request["partitionsToGet"]);
    case "CreateTable"_sql:
      return define_table(create_table);
    case "UpdateTable"_sql:
      return define_table(update_table);
    case "DeleteTable"_sql:
      writes_.add(record, drop_table, table_target(request["name"].text()));
      return kUsed;
    case "BatchDeleteTable"_sql:
      request["tablesToDelete"].each_item(
          [&](JsonValue table) { writes_.add(record, drop_table, table_target(table.text())); });
      return kUsed;
    case "CreatePartition"_sql:
      return write_partition(create_partition, request["partitionInput"]["values"],
                             request["partitionInput"]);
    case "UpdatePartition"_sql:
      return write_partition(update_partition, request["partitionValueList"],
                             request["partitionInput"]);
    case "DeletePartition"_sql:
      return write_partition(drop_partition, request["partitionValues"]);
    case "BatchCreatePartition"_sql:
      return write_partitions(create_partition, request["partitionInputList"]);
    case "BatchUpdatePartition"_sql:
      return write_partitions(update_partition, request["entries"]);
    case "BatchDeletePartition"_sql:
      return write_partitions(drop_partition, request["partitionsToDelete"]);
    default:
      return "neither reads nor changes a table";
  }
}

// Glue folds names to lower case, so its clients may spell one table in several ways.
const std::string& GlueCalls::full_name(std::string_view table) {
  if (without_blanks(table).empty()) {
    throw InputError("names no table");
  }
  name_.assign(without_blanks(record_->request["databaseName"].text())) += '.';
  absl::AsciiStrToLower(&name_.append(without_blanks(table)));
  return name_;
}

TargetId GlueCalls::table_target(std::string_view table) { return sink_->target(full_name(table)); }

TargetId GlueCalls::partition_target(JsonValue values) {
  partition_.clear();
  values.each_item([&](JsonValue value) {
    const std::string_view text = value.text();
    partition_.append(partition_.empty() ? "" : "/")
        .append(absl::StrReplaceAll({text.data(), text.size()},
                                    {{"%", "%25"}, {"/", "%2F"}, {"=", "%3D"}}));
  });
  return sink_->target(full_name(record_->request["tableName"].text()), partition_,
                       PartitionSpelling::values);
}

RowFate GlueCalls::read_table() {
  const TargetId table = table_target(record_->request["name"].text());
  reads_->add(*record_, table, {table});
  return kUsed;
}

RowFate GlueCalls::list_partitions() {
  const JsonValue request = record_->request;
  if (!request["nextToken"].text().empty() || request["segment"]["segmentNumber"].integer() > 0) {
    return "later page or segment of a listing";
  }
  const TargetId table = table_target(request["tableName"].text());
  ReadClaim read{table};
  if (const std::string_view expression = request["expression"].text(); !expression.empty()) {
    const std::string filter = sql_.filter_of(expression);
    read.filter = sink_->filter({table, filter, FilterUse::selects});
    PartitionColumns& known = columns_[table];
    if (const std::string columns = columns_in_filter(filter); !columns.empty()) {
      known.are_several |= columns.find('/') != std::string::npos ||
                           (!known.in_filters.empty() && columns != known.in_filters);
      known.in_filters = columns;
    }
    sink_->describe(table, {.is_partitioned = true});
  }
  reads_->add(*record_, table, read);
  return kUsed;
}

RowFate GlueCalls::read_partitions(JsonValue list) {
  const TargetId table = table_target(record_->request["tableName"].text());
  list.each_item(
      [&](JsonValue item) { reads_->add(*record_, table, {partition_target(item["values"])}); });
  return kUsed;
}

RowFate GlueCalls::define_table(GlueWrites::Call call) {
  const JsonValue input = record_->request["tableInput"];
  const MetastoreObject definition = MetastoreObject::of_glue(input);
  const TargetId table = table_target((input["name"] ? input : record_->request)["name"].text());
  if (definition.is_view) {
    return "neither reads nor changes a table";
  }
  sink_->describe(table, definition.traits);
  columns_[table].are_defined |= definition.traits.is_partitioned;
  writes_.add(*record_, call, table, definition);
  return kUsed;
}

RowFate GlueCalls::write_partition(GlueWrites::Call call, JsonValue values, JsonValue definition) {
  writes_.add(*record_, call, partition_target(values), MetastoreObject::of_glue(definition));
  return kUsed;
}

// A batch succeeds even if some of its partitions fail, as those that already exist do.
RowFate GlueCalls::write_partitions(GlueWrites::Call call, JsonValue list) {
  absl::flat_hash_set<std::string> failed;
  record_->response["errors"].each_item([&](JsonValue error) {
    failed.insert(
        error[error["partitionValues"] ? "partitionValues" : "partitionValueList"].json());
  });
  RowFate fate = "call that failed";
  list.each_item([&](JsonValue item) {
    const bool is_update = call == GlueWrites::Call::update_partition;
    const JsonValue values = item[is_update ? "partitionValueList" : "values"];
    if (failed.empty() || !failed.contains(values.json())) {
      fate = write_partition(call, values, is_update ? item["partitionInput"] : item);
    }
  });
  return fate;
}

void GlueCalls::finish(Duration window) {
  // A filter may name several columns in any order, and that would not show which value is whose.
  for (const auto& [table, columns] : columns_) {
    if (!columns.are_defined && !columns.are_several) {
      sink_->describe(table, {.partition_columns = columns.in_filters});
    }
  }
  writes_.claim(*sink_);
  if (reads_->empty()) {
    return;
  }
  sink_->hold_back_queries([reads = reads_, window](LogSink& sink) {
    reads->claim(sink, window);
    sink.caveat(fmt::format(
        "Glue sees only the calls that the engines' caches missed, so CloudTrail understates "
        "demand and hit rates, and cannot judge a TTL shorter than the one in force. A client's "
        "calls on one table within {} count as one query.",
        rounded(window)));
  });
}

}  // namespace lakesim
