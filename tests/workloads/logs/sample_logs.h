// A made-up stretch of queries and writes, written out in each format as its definition has it.
// The benchmarks use it too.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "io/csv.h"
#include "io/timestamp.h"

namespace lakesim {

// A query reads one or two neighbouring daily partitions of a table; a write adds the next day.
struct SampleEvent {
  Timestamp time;
  bool is_write;
  std::string table;
  std::vector<std::string> days;
  int number;
};

// One event every 43 seconds, so 2,000 make a day.
inline std::vector<SampleEvent> sample_events(int count) {
  using std::chrono::days;
  constexpr Timestamp kStart = days(19783);  // 2024-03-01
  constexpr int kTables = 20;
  Random random({7});
  std::vector<int> newest(kTables);
  std::vector<SampleEvent> events;
  for (int i = 0; i < count; ++i) {
    const auto table = random.below(kTables);
    const bool is_write = random.chance(0.05);
    const auto day = [&](int back) {
      return format_timestamp(kStart + days(newest[table] - back), "%Y-%m-%d");
    };
    newest[table] += is_write ? 1 : 0;
    events.push_back(
        {kStart + std::chrono::seconds(43) * i, is_write, fmt::format("t{}", table),
         !is_write && random.chance(0.5) ? std::vector{day(1), day(0)} : std::vector{day(0)}, i});
  }
  return events;
}

// `each` has a {} for the day.
inline std::string sample_list(const SampleEvent& event, const std::string& each,
                               bool dashes = true) {
  std::string list;
  for (std::string day : event.days) {
    std::erase(day, dashes ? ' ' : '-');
    list += (list.empty() ? "" : ",") + fmt::format(fmt::runtime(each), day);
  }
  return list;
}

inline std::string sample_event_rows(const SampleEvent& event, bool as_json) {
  std::string rows;
  for (const std::string& day : event.days) {
    rows +=
        fmt::format(
            fmt::runtime(
                as_json
                    ? R"({{"time":{},"op":"{}","table":"dw.{}","partition":"dt={}","query_id":"q{}"}})"
                    : "{},{},dw.{},dt={},q{}"),
            event.time / std::chrono::seconds(1), event.is_write ? "add_partition" : "read",
            event.table, day, event.number) +
        "\n";
  }
  return rows;
}

inline std::string sample_clickhouse_row(const SampleEvent& event, std::string_view spelling) {
  const char mark = spelling == "json" ? '"' : '\'';
  const std::vector<std::string> cells{
      "QueryFinish", format_timestamp(event.time, "%Y-%m-%d %H:%M:%E6S"),
      event.is_write
          ? fmt::format("ALTER TABLE {} ATTACH PARTITION '{}'", event.table, event.days[0])
          : "SELECT count() FROM " + event.table,
      fmt::format("[{0}dw.{1}{0}]", mark, event.table),
      event.is_write
          ? "[]"
          : "[" + sample_list(event, fmt::format("{0}dw.{1}.{{}}{0}", mark, event.table), false) +
                "]"};
  if (spelling == "csv") {
    return csv_record(cells);
  }
  return fmt::format(
      fmt::runtime(
          spelling == "tsv"
              ? "{}\t{}\t{}\t{}\t{}\n"
              : R"({{"type":"{}","query_start_time_microseconds":"{}","query":"{}","tables":{},"partitions":{}}})"
                "\n"),
      cells[0], cells[1], cells[2], cells[3], cells[4]);
}

inline std::string sample_trino_row(const SampleEvent& event) {
  const std::string table =
      fmt::format(R"("catalogName":"hive","schema":"dw","table":"{}")", event.table);
  const std::string io =
      event.is_write
          ? fmt::format(
                R"("inputs":[],"output":{{{},"connectorOutputMetadata":"{{\"partitionNames\":[{}]}}"}})",
                table, sample_list(event, R"(\"dt={}\")"))
          : fmt::format(R"("inputs":[{{{},"connectorInfo":{{"partitionIds":[{}]}}}}])", table,
                        sample_list(event, R"("dt={}")"));
  return fmt::format(
      R"({{"metadata":{{"query":"{0} {1}","queryState":"FINISHED"}},"ioMetadata":{{{2}}},"createTime":"{3}","endTime":"{3}"}})"
      "\n",
      event.is_write ? "INSERT INTO" : "SELECT * FROM", event.table, io,
      format_timestamp(event.time, "%Y-%m-%dT%H:%M:%E3SZ"));
}

// Every query has a filter of its own, as queries for one customer do.
inline std::string sample_sql(const SampleEvent& event) {
  return event.is_write
             ? fmt::format("ALTER TABLE {} ADD PARTITION (dt = '{}')", event.table, event.days[0])
             : fmt::format(
                   "SELECT region, sum(amount) FROM {} WHERE dt IN ({}) AND customer = {} GROUP BY "
                   "1",
                   event.table, sample_list(event, "'{}'"), event.number);
}

inline std::string sample_starrocks_line(const SampleEvent& event) {
  return fmt::format(
      "{} [query] "
      "|Timestamp={}|User=bi|Catalog=hive|Db=dw|State=EOF|Time=0|QueryId=q{}|Stmt={}|Digest=\n",
      format_timestamp(event.time, "%Y-%m-%d %H:%M:%S,000"),
      event.time / std::chrono::milliseconds(1), event.number, sample_sql(event));
}

inline std::string sample_athena_record(const SampleEvent& event) {
  return fmt::format(
      R"({{"QueryExecutionId":"q{}","Query":"{}","StatementType":"{}","WorkGroup":"primary",)"
      R"("QueryExecutionContext":{{"Database":"dw","Catalog":"awsdatacatalog"}},)"
      R"("Status":{{"State":"SUCCEEDED","SubmissionDateTime":"{}"}}}})"
      "\n",
      event.number, sample_sql(event), event.is_write ? "DDL" : "DML",
      format_timestamp(event.time, "%Y-%m-%dT%H:%M:%E6S+00:00"));
}

inline std::string sample_spark_events(const SampleEvent& event) {
  const std::string plan =
      event.is_write
          ? fmt::format(
                R"("physicalPlanDescription":"AlterTableAddPartitionCommand\nArguments: `dw`.`{}`, )"
                R"([(Map(dt -> {}),None)], false",)"
                R"("sparkPlanInfo":{{"nodeName":"Execute AlterTableAddPartitionCommand"}})",
                event.table, event.days[0])
          : fmt::format(R"("sparkPlanInfo":{{"nodeName":"Scan parquet spark_catalog.dw.{}",)"
                        R"("metadata":{{"Location":"InMemoryFileIndex({} paths)[{}]",)"
                        R"x("PartitionFilters":"[dt#7 IN ({})]"}}}})x",
                        event.table, event.days.size(),
                        sample_list(event, " s3a://lake/" + event.table + "/dt={}").substr(1),
                        sample_list(event, "{}"));
  return fmt::format(R"({{"Event":"{0}Start","executionId":{1},{2},"time":{3}}})"
                     "\n"
                     R"({{"Event":"{0}End","executionId":{1},"time":{3},"errorMessage":""}})"
                     "\n",
                     "org.apache.spark.sql.execution.ui.SparkListenerSQLExecution", event.number,
                     plan, event.time / std::chrono::milliseconds(1));
}

inline std::string sample_cloudtrail_record(const SampleEvent& event) {
  return fmt::format(
      R"({{"eventTime":"{}","eventSource":"glue.amazonaws.com","eventName":"{}","eventID":"e{}",)"
      R"("requestParameters":{{"databaseName":"dw","tableName":"{}","{}":[{}]}}}})"
      "\n",
      format_timestamp(event.time, "%Y-%m-%dT%H:%M:%SZ"),
      event.is_write ? "BatchCreatePartition" : "BatchGetPartition", event.number, event.table,
      event.is_write ? "partitionInputList" : "partitionsToGet",
      sample_list(event, R"({{"values":["{}"]}})"));
}

inline std::string sample_audit_lines(const SampleEvent& event, char version) {
  const auto line = [&](std::string_view method, const std::string& suffix) {
    return fmt::format(
        "{} INFO [pool-6-thread-{}] HiveMetaStore.audit: ugi=etl\tip=10.0.0.7\tcmd=source:10.0.0.7 "
        "{} : {}{}{}\t\n",
        format_timestamp(event.time, "%Y-%m-%dT%H:%M:%S,000"), event.number % 8, method,
        version == '2' ? "db=dw tbl=" : "tbl=hive.dw.", event.table, suffix);
  };
  std::string lines = event.is_write ? "" : line("get_table", "");
  for (const std::string& day : event.days) {
    lines +=
        line(event.is_write ? "append_partition" : "get_partition",
             fmt::format("{}[{}]",
                         version == '4' ? ": Number of Partitions = 1: Partitions = " : "", day));
  }
  return lines;
}

inline std::string sample_write_row(const SampleEvent& event, std::string_view format) {
  if (!event.is_write) {
    return "";
  }
  if (format == "s3_versions") {
    return fmt::format("warehouse/dw.db/{}/dt={}/part-0\t{}\t1000\tv{}\tTrue\n", event.table,
                       event.days[0], format_timestamp(event.time, "%Y-%m-%dT%H:%M:%S+00:00"),
                       event.number);
  }
  return csv_record(std::vector<std::string>{
      std::to_string(event.time / std::chrono::seconds(1)), "ADD_PARTITION", "dw", event.table,
      fmt::format(R"({{"partitions":[{{"dt":"{}"}}]}})", event.days[0])});
}

// `format` is events_csv, events_json, clickhouse_csv, clickhouse_tsv, clickhouse_json, trino,
// starrocks, athena, spark, cloudtrail, hive_2, hive_3, hive_4, notification_log or s3_versions.
inline std::string sample_log(const std::vector<SampleEvent>& events, std::string_view format) {
  std::string text =
      format == "events_csv"       ? "time,op,table,partition,query_id\n"
      : format == "clickhouse_csv" ? "type,query_start_time_microseconds,query,tables,partitions\n"
      : format == "clickhouse_tsv"
          ? "type\tquery_start_time_microseconds\tquery\ttables\tpartitions\n"
      : format == "notification_log" ? "EVENT_TIME,EVENT_TYPE,DB_NAME,TBL_NAME,MESSAGE\n"
                                     : "";
  const std::string_view variant = format.substr(format.find('_') + 1);
  for (const SampleEvent& event : events) {
    text += format.starts_with("events")       ? sample_event_rows(event, variant == "json")
            : format.starts_with("clickhouse") ? sample_clickhouse_row(event, variant)
            : format.starts_with("hive")       ? sample_audit_lines(event, variant[0])
            : format == "trino"                ? sample_trino_row(event)
            : format == "athena"               ? sample_athena_record(event)
            : format == "spark"                ? sample_spark_events(event)
            : format == "cloudtrail"           ? sample_cloudtrail_record(event)
            : format == "starrocks"            ? sample_starrocks_line(event)
                                               : sample_write_row(event, format);
  }
  return text;
}

}  // namespace lakesim
