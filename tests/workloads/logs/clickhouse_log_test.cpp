#include "tests/workloads/logs/log_testing.h"
#include "workloads/logs/sql/sql_statement.h"

namespace lakesim {
namespace {

std::filesystem::path clickhouse_export(const std::string& suffix) {
  return source_path("tests/data/clickhouse/query_log" + suffix);
}

}  // namespace

TEST_CASE("every spelling of one real ClickHouse log gives the same events") {
  const TraceFacts csv = TestLogs().add_file(clickhouse_export(".csv")).facts();
  for (const char* suffix :
       {".tsv", ".jsonl", "_quoted64_iso.jsonl", "_all_columns_with_types.tsv"}) {
    CAPTURE(suffix);
    const TraceFacts other = TestLogs().add_file(clickhouse_export(suffix)).facts();
    CHECK(other.fingerprint == csv.fingerprint);
    CHECK(other.accounts[0].rows_used == csv.accounts[0].rows_used);
  }
  CHECK(csv.accounts[0].rows_used + rows_skipped(csv.accounts[0]) == 81);
}

TEST_CASE("a real ClickHouse log gives each statement's reads and writes once") {
  Lines events = TestLogs().add_file(clickhouse_export(".csv")).events();
  for (std::string& event : events) {
    event.erase(0, event.find(' ') + 1);
  }
  REQUIRE(events.size() == 29);  // 17 selects, 11 writes, and the read of one insert.
  CHECK(Lines(events.begin(), events.begin() + 11) ==
        Lines{"append_file sales.orders", "append_file sales.clicks", "append_file sales.customers",
              "append_file odd-db.it's a.table", "read ext.events",
              "read sales.orders[20240304,20240305] sales.recent", "read sales.orders",
              "read odd-db.it's a.table", "read sales.customers sales.orders[20240305]",
              "read sales.orders[20240303]", "append_file sales.clicks"});
  CHECK(Lines(events.begin() + 21, events.begin() + 24) ==
        Lines{"append_file sales.orders", "drop_partition sales.orders[20240301]",
              "alter_schema sales.orders"});
}

TEST_CASE("a query replays at its start, and a write lands at its end") {
  CHECK(events_in("event_time\tquery_duration_ms\tquery\ttables\tis_initial_query\n"
                  "2024-03-01 00:00:10\t10000\tinsert into b select * from a\t['d.a','d.b']\t1\n"
                  "2024-03-01 00:00:05\t1000\tSELECT 1\t['d.b']\t1\n"
                  "2024-03-01 00:00:05\t1000\tSELECT 1\t['d.b']\t0\n") ==
        Lines{"0 read d.a", "4 read d.b", "10 append_file d.b"});
}

TEST_CASE("a ClickHouse log with tabs may have a spreadsheet's quotes, or a query's own") {
  const std::string row = GENERATE("1\t\"SELECT\n\"\"x\"\"\"\t\"['d.a','d.b']\"\n",
                                   "1\tSELECT\\n\"x\"\t['d.a','d.b']\n");
  CHECK(events_in("event_time\tquery\ttables\n" + row) == Lines{"0 read d.a d.b"});
}

TEST_CASE("a statement is the same in CSV and in a TSV that was saved again as CSV") {
  const std::string query = GENERATE("-- it's old\nALTER TABLE d.a DROP PARTITION 'o\\'b'",
                                     R"(-- it\'s old\nALTER TABLE d.a DROP PARTITION \'o\\\'b\')",
                                     R"(ALTER TABLE d.a DROP PARTITION 'o\'b')",
                                     R"(ALTER TABLE d.a\nDROP PARTITION \'o\\\'b\')");
  CAPTURE(query);
  CHECK(events_in("event_time,query,tables\n1,\"" + query + "\",['d.a']\n") ==
        Lines{"0 drop_partition d.a[o'b]"});
}

TEST_CASE("ByteHouse's settings and counters are kept, as maps or as ByConity's arrays") {
  const std::string log = GENERATE(
      R"({"query_start_time":1,"tables":["d.t"],"Settings":{"enable_hive_schema_cache":"1",)"
      R"("hive_schema_cache_ttl":"900"},"ProfileEvents":{"Query":1,"DataLakePartitionCacheHits":)"
      R"("3","DataLakePartitionNameCacheExpired":2}})",
      "query_start_time\ttables\tSettings.Names\tSettings.Values\tProfileEvents.Names\t"
      "ProfileEvents.Values\n1\t['d.t']\t['enable_hive_schema_cache','hive_schema_cache_ttl']\t"
      "['1','900']\t['DataLakePartitionCacheHits','DataLakePartitionNameCacheExpired']\t[3,2]\n");
  const auto trace = TestLogs().add(log).read();
  const auto& lookups = trace->facts().logged_lookups.value();
  CHECK(lookups[Tier::partitions].hits == 3);
  CHECK(lookups[Tier::partitions].expired == 0);
  CHECK(lookups[Tier::partition_names].expired == 2);
  CHECK(trace->facts().has_query_settings);

  const std::vector<TableId> ids{0};
  const std::vector<LogFile> logs(1);
  const auto source = trace->replay(ids, logs, {}, TimeSpan::all());
  QuerySettings expected{.logged = true};
  expected.tiers[Tier::schema] = {true, SecondsOrDuration{std::chrono::minutes(15)}};
  CHECK(*source->next()->settings == expected);
}

TEST_CASE("a damaged ClickHouse array is an error at its line") {
  const std::string cell = GENERATE("d.t", "['d.t", "['d.t]", "['d.t'x]");
  CHECK_THAT(error_in_log("query_start_time\ttables\n1\t" + cell + "\n"), has(":2: "));
}

TEST_CASE("a statement's opening words say what it writes") {
  const auto [sql, expected] = GENERATE(table<std::string, std::string>({
      {"/* x */ -- y\n INSERT INTO TABLE `a-b`.\"c\" VALUES (1)", "append_file a-b.c "},
      {"insert overwrite table t partition (dt='1', r=2) select 1", "replace_files d.t dt=1/r=2"},
      {"INSERT INTO t PARTITION (dt) SELECT 1", "append_file d.t "},
      {"WITH x AS (SELECT 1 FROM a) INSERT INTO b SELECT * FROM x", "append_file d.b "},
      {"INSERT INTO FUNCTION s3('x') SELECT 1", "none  "},
      {"ALTER TABLE hive.s.t ON CLUSTER c DROP PARTITION ID '2024'", "drop_partition s.t 2024"},
      {"ALTER TABLE t DROP PARTITION tuple(1, 2)", "drop_partition d.t "},
      {"ALTER TABLE t ADD IF NOT EXISTS PARTITION (dt='x')", "add_partition d.t dt=x"},
      {"ALTER TABLE t PARTITION (dt='x') SET LOCATION 'y'", "move_partition d.t dt=x"},
      {"ALTER TABLE t DROP COLUMN c", "alter_schema d.t "},
      {"TRUNCATE TABLE IF EXISTS t", "replace_files d.t "},
      {"CREATE TABLE t AS SELECT 1", "none d.t "},
      {"CREATE OR REPLACE TABLE t AS SELECT 1", "alter_schema d.t "},
      {"DROP VIEW v", "none  "},
      {"/* never closed", "none  "},
  }));
  const SqlStatement statement = read_statement(sql);
  CHECK(fmt::format("{} {} {}", statement.action ? name_of(*statement.action) : "none",
                    statement.table("d"), statement.partition) == expected);
}

}  // namespace lakesim
