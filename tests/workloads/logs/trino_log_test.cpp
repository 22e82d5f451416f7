#include "tests/workloads/logs/log_testing.h"

namespace lakesim {

TEST_CASE("Trino events read the same from each listener") {
  const std::string event =
      R"({"createTime":1709251200.5,"ioMetadata":{"inputs":[{"catalogName":"hive","schema":"s",)"
      R"("table":"t","connectorInfo":{"partitionIds":["dt=1"]}}]}})";
  const Lines logs{
      event, R"({"eventPayload":)" + event + "}", "[\n" + event + "\n]",
      std::string(R"({"createTime":1,"metadata":{"queryState":"QUEUED"}})") + "\n" + event,
      std::string("query_id,inputs_json,output_json\n20240301_000000_00001_abcde,") +
          R"("[{""schema"":""s"",""table"":""t"",""connectorInfo"":{""partitionIds"":[""dt=1""]}}]",NULL)"};
  for (const std::string& log : logs) {
    CHECK(events_in(log) == Lines{"0 read s.t[dt=1]"});
  }
}

TEST_CASE("an empty list of Trino partitions is a read of all, and catalogs stay apart") {
  CHECK(
      events_in(
          R"({"createTime":0,"ioMetadata":{"inputs":[)"
          R"({"catalogName":"a","schema":"s","table":"t","connectorInfo":{"partitionIds":[]}},)"
          R"({"catalogName":"b","schema":"s","table":"t","connectorInfo":{"partitionIds":["<UNPARTITIONED>"]}},)"
          R"({"catalogName":"system","schema":"runtime","table":"nodes"}]}})") ==
      Lines{"0 read s.t b.s.t"});
}

TEST_CASE("a Trino write lands at its end, and adds the partitions that are new") {
  const auto event = [](int end, std::string_view state, std::string_view catalog,
                        std::string_view session) {
    return fmt::format(
        R"({{"createTime":0,"endTime":{},"metadata":{{"queryState":"{}","query":"INSERT INTO t"}},)"
        R"("context":{{"sessionProperties":{{{}}}}},"ioMetadata":{{"inputs":[],"output":{{"catalogName":"{}",)"
        R"("schema":"s","table":"t","connectorOutputMetadata":"[\"dt=1\"]"}}}}}})"
        "\n",
        end, state, session, catalog);
  };
  CHECK(events_in(event(2, "FINISHED", "hive", "") + event(1, "FINISHED", "hive", "") +
                  event(3, "FAILED", "hive", "") +
                  event(4, "FINISHED", "hive",
                        R"("hive.insert_existing_partitions_behavior":"OVERWRITE")")) ==
        Lines{"0 add_partition s.t[dt=1]", "1 append_file s.t[dt=1]", "3 replace_files s.t[dt=1]"});
}

namespace {

// A finished query of the session `lake.dw`, at `second` on 5 March 2024.
std::string trino_query_event(int second, std::string_view sql, std::string_view io) {
  return fmt::format(
      R"({{"createTime":{},"metadata":{{"queryState":"FINISHED","query":"{}"}},)"
      R"("context":{{"catalog":"lake","schema":"dw","timezone":"America/Lima"}},"ioMetadata":{{{}}}}})"
      "\n",
      1709596800 + second, sql, io);
}

std::string trino_input_of_t(std::string_view info) {
  return fmt::format(
      R"("inputs":[{{"catalogName":"lake","schema":"dw","table":"t","connectorInfo":{{{}}}}}])",
      info);
}

constexpr std::string_view kTrinoOutputToT =
    R"("inputs":[],"output":{"catalogName":"lake","schema":"dw","table":"t"})";

}  // namespace

TEST_CASE("Trino's other databases are not the lake") {
  const TraceFacts facts =
      TestLogs().add_file(source_path("tests/data/misread/trino_postgres.jsonl")).facts();
  REQUIRE(facts.tables.size() == 1);
  CHECK(facts.tables[0].name == "dw.orders");
  CHECK(rows_skipped(facts.accounts[0], "no table of the lake") == 3);
}

TEST_CASE("a table's format is that of its inputs, even if its first write comes before them") {
  const auto [info, format] = GENERATE(table<std::string, TableFormat>(
      {{R"("snapshotId":7,"partitioned":false,"fileFormat":"ORC")", TableFormat::iceberg},
       {R"("partitioned":false,"version":3)", TableFormat::delta}}));
  TestLogs logs;
  logs.add(trino_query_event(0, "DELETE FROM t", kTrinoOutputToT) +
           trino_query_event(1, "SELECT * FROM t", trino_input_of_t(info)));
  CHECK(logs.events() == Lines{"0 commit_snapshot dw.t", "1 read dw.t"});
  CHECK(logs.facts().tables[0].table_format == format);
}

TEST_CASE("a DELETE that reads no rows drops the partitions that pass its condition") {
  const std::string log =
      trino_query_event(0, "SELECT * FROM t WHERE dt > '0'",
                        trino_input_of_t(R"("partitionIds":["dt=1","dt=2","dt=10"])")) +
      trino_query_event(1, "DELETE FROM t WHERE dt < 10", kTrinoOutputToT) +
      trino_query_event(2, "DELETE FROM t WHERE dt <= 10", kTrinoOutputToT) +
      trino_query_event(3, "DELETE FROM t WHERE f(dt)", kTrinoOutputToT);
  CHECK(events_in(log) == Lines{"0 read dw.t[dt=1,dt=2,dt=10]", "1 drop_partition dw.t[dt=1]",
                                "1 drop_partition dw.t[dt=2]", "2 drop_partition dw.t[dt=10]"});
  CHECK_THAT(caveats_of(TestLogs().add(log).facts()),
             has("1 statement dropped partitions by a condition"));
  CHECK(events_in(trino_query_event(0, "DELETE FROM t", kTrinoOutputToT)) ==
        Lines{"0 replace_files dw.t"});
}

TEST_CASE("a query asks for a new partition even if Trino's cache hid it") {
  // It is still 4 March in the session's time zone.
  const std::string log =
      trino_query_event(0, "SELECT * FROM t WHERE dt > '2024'",
                        trino_input_of_t(R"("partitionIds":["dt=2024-03-03"])")) +
      trino_query_event(1, "SELECT * FROM t WHERE dt = current_date", R"("inputs":[])") +
      trino_query_event(3, "SELECT * FROM t WHERE dt = current_date", R"("inputs":[])");
  TestLogs logs;
  logs.add(log).add("time,op,table,partition\n1709596802,add_partition,dw.t,dt=2024-03-04\n");
  CHECK(logs.events() == Lines{"0 read dw.t[dt=2024-03-03]", "1 read dw.t[]",
                               "2 add_partition dw.t[dt=2024-03-04]",
                               "3 read dw.t[dt=2024-03-04]"});
  CHECK(logs.filters()[1] == logs.filters()[2]);
  CHECK(logs.filters()[1] != logs.filters()[0]);
}

TEST_CASE("a Trino statement that is not understood is no write, even with an output") {
  const TraceFacts facts = TestLogs()
                               .add(trino_query_event(0, "SELECT * FROM t", trino_input_of_t("")) +
                                    trino_query_event(1, "FROB t", kTrinoOutputToT))
                               .facts();
  CHECK(facts.all_writes() == 0);
  CHECK(rows_skipped(facts.accounts[0], "statement not understood") == 1);
}

}  // namespace lakesim
