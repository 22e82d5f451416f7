// The event logs of a real Spark 4.1.2, against what it was told to do.
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <regex>

#include "tests/workloads/logs/log_testing.h"
#include "workloads/logs/formats/spark/plan_text.h"

namespace lakesim {
namespace {

const char* const kSparkStatements = "tests/data/spark/statements";

// Without times and sizes, and with `dt=2024-03-01` as `1`.
Lines brief_spark_events(const TestLogs& logs) {
  const std::regex noise(R"( \d+$|(dt|day)=2024-03-0|hour=|dw\.)");
  Lines events = without_times(logs.events());
  for (std::string& event : events) {
    event = std::regex_replace(event, noise, "");
  }
  return events;
}

std::string spark_start(int id, std::string_view plan) {
  return fmt::format(
      R"({{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart",)"
      R"("executionId":{0},"time":171137520{0}000,"sparkPlanInfo":{{{1}}}}})"
      "\n"
      R"({{"Event":"SparkListenerSQLExecutionEnd","executionId":{0},)"
      R"("time":171137520{0}500,"errorMessage":""}})"
      "\n",
      id, plan);
}

}  // namespace

// rig/spark_statements.py lists the statements, in this order.
TEST_CASE("each kind of Spark statement gives its tables, partitions and writes") {
  TestLogs logs;
  logs.add_file(source_path(kSparkStatements));
  const std::vector<Lines> expected{
      {"create_table orders", "create_table clicks", "create_table legacy",
       "create_table converted", "create_table customers"},
      // The rows of these two inserts decide their partitions, which the log does not name.
      {"append_file orders", "append_file clicks"},
      {"add_partition legacy[1]", "add_partition legacy[2]", "add_partition converted[1]",
       "add_partition orders[7]", "add_partition orders[8]"},
      {"read orders[2]", "read orders", "read orders[2,3,4,5]", "read orders[1,3,8]",
       "read orders[6,7,8]", "read orders[]", "read clicks[2/10,2/11]", "read clicks[1/9,2/9]",
       "read legacy[2]", "read converted[1]"},
      // A view, a sub-query, a union, and a filter that is applied only after the listing.
      {"read orders[5,6,7,8] customers", "read customers orders[1]", "read orders[1,5,6,7,8]",
       "read orders[1,2,3,4,5,6,7,8] legacy"},
      // A query and an insert that fail.
      {"read customers", "read customers"},
      {"read customers", "append_file orders[2]", "replace_files orders[3]"},
      // This also replaces the hours 10 and 11 of that day, which no event names.
      {"replace_files clicks[1/9]"},
      {"replace_files customers", "replace_files orders", "read customers",
       "add_partition orders[9]"},
      // CREATE TABLE AS, and DataFrames that are saved as a table or used by path.
      {"read orders[4]", "create_table copy", "read customers", "append_file copy",
       "drop_table copy", "read customers", "create_table copy", "read orders[4]",
       "append_file customers"},
      // A cached table is read once.
      {"read copy"},
      {"drop_partition orders[1]", "move_partition orders[2]", "alter_schema customers",
       "replace_files orders[5]", "read orders[]", "read orders[]", "refresh_table orders",
       "alter_schema copy", "drop_table renamed"}};
  Lines all;
  for (const Lines& group : expected) {
    all.insert(all.end(), group.begin(), group.end());
  }
  CHECK(brief_spark_events(logs) == all);
  CHECK(logs.facts().accounts[0].format == "spark");
  CHECK(streams_of(logs.facts()).at(0).starts_with("statements "));
}

TEST_CASE("Spark's log of a workload gives the queries and writes that its client recorded") {
  const std::string run =
      GENERATE("fidelity/full-default-2", "fidelity/full-small-4", "fidelity/full-ttl-3",
               "fidelity/mixed-default-1", "held_out/full-default-25", "held_out/full-ttl-26");
  CAPTURE(run);
  const std::filesystem::path folder = source_path("tests/data/spark/" + run);
  const auto events = [&](const Lines& files) {
    TestLogs logs;
    for (const std::string& file : files) {
      logs.add_file(folder / file);
    }
    Input catalog(folder / "tables.csv");
    return brief_spark_events(logs.with_catalog(catalog.peek(1)));
  };
  CHECK(events({"spark.jsonl.gz", "outside_writes.csv"}) == events({"events.csv"}));
}

TEST_CASE("an application's log may be rolled into several files, and copied") {
  const Scratch scratch;
  OpenLog whole({.file = source_path(kSparkStatements)});
  std::string text;
  for (int line = 1; const auto event = whole.input.next_line(); ++line) {
    text.append(*event) += '\n';
    if (line % 25 == 0 || whole.input.peek(1).empty()) {
      scratch.write(fmt::format("eventlog_v2_app/events_{}_app", (line + 24) / 25), text);
      scratch.write(fmt::format("copy/events_{}_app", (line + 24) / 25), std::exchange(text, ""));
    }
  }
  const Lines expected = TestLogs().add_file(source_path(kSparkStatements)).events();
  CHECK(TestLogs().add_file(scratch.path() / "eventlog_v2_app").events() == expected);
  CHECK(TestLogs().add_file(scratch.path()).events() == expected);
}

TEST_CASE("Spark's partition filters are read as SQL") {
  const auto [printed, sql] = GENERATE(table<std::string, std::string>(
      {{"[isnotnull(dt#5), (h#6L >= 10)]", "dt IS NOT NULL AND (h >= '10')"},
       {"[(ts#5 < 2024-03-01 10:00:00)]", "(ts < '2024-03-01 10:00:00')"},
       {"[(r#1 IN (a,b) OR NOT (r#1 = it's A AND B))]",
        "(r IN ('a','b') OR NOT (r = 'it''s A AND B'))"},
       {"[h#1 INSET 1, 2, StartsWith(r#2, e)]", "h IN ('1','2') AND r LIKE 'e%'"},
       {"[h#1 INSET 1, ... 9 more fields]", "h IN ('1','... 9 more fields',unknown())"},
       {"[dynamicpruningexpression(dt#5 IN dynamicpruning#9), isnull(r#2)]", "r IS NULL"}}));
  CHECK(sql_of_partition_filters(printed) == sql);
}

// These plans are made up, with the texts that Iceberg and Delta print.
TEST_CASE("Spark's scans of Iceberg and Delta tables show their formats") {
  TestLogs logs;
  logs.add(
      spark_start(0, R"("nodeName":"BatchScan ice.dw.t","simpleString":"BatchScan ice.dw.t[a#1] )"
                     R"(ice.dw.t (branch=null) [filters=a IS NOT NULL, a > 1, groupedBy=]")") +
      spark_start(1, R"x("nodeName":"AppendData","simpleString":"AppendData f@1, )x"
                     R"x(IcebergWrite(table=ice.dw.t, format=PARQUET)")x") +
      spark_start(2, R"x("nodeName":"Scan parquet spark_catalog.dw.u","metadata":)x"
                     R"x({"Location":"PreparedDeltaFileIndex(1 paths)[s3://b/u]"})x") +
      spark_start(3, R"x("nodeName":"Scan json ","metadata":)x"
                     R"x({"Location":"DeltaLogFileIndex(1 paths)[s3://b/u/_delta_log/1.json]"})x"));
  CHECK(logs.events() == Lines{"0 read ice.dw.t", "1.5 commit_snapshot ice.dw.t", "2 read dw.u"});
  CHECK(logs.facts().tables.at(0).table_format == TableFormat::iceberg);
  CHECK(logs.facts().tables.at(1).table_format == TableFormat::delta);
}

TEST_CASE("a bad event of Spark's is an error at its line, and so is a codec that is not read") {
  const std::string good = spark_start(0, R"("nodeName":"Scan hive dw.t")");
  CHECK_THAT(error_in_log(good + good.substr(0, 90)), has(":3: "));
  CHECK_THAT(error_in_log(good + absl::StrReplaceAll(good, {{"\"time\"", "\"at\""}})),
             has(":3: has no whole number in time"));
  CHECK_THAT(error_in_log("LZ4Block%..."), has("set spark.eventLog.compression.codec to zstd"));
}

}  // namespace lakesim
