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
                        R"("hive.insert_existing_partitions_behavior":"OVERWRITE")") +
                  event(5, "FINISHED", "iceberg", "")) ==
        Lines{"0 add_partition s.t[dt=1]", "1 append_file s.t[dt=1]", "3 replace_files s.t[dt=1]",
              "4 commit_snapshot iceberg.s.t"});
}

}  // namespace lakesim
