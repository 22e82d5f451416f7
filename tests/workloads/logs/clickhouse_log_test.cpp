#include "tests/workloads/logs/log_testing.h"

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
  const Lines events = without_times(TestLogs().add_file(clickhouse_export(".csv")).events());
  REQUIRE(events.size() == 34);  // 17 selects, 5 new tables, 11 writes, and one insert's read.
  CHECK(events[0] == "create_table sales.orders");
  CHECK(Lines(events.begin() + 4, events.begin() + 16) ==
        Lines{"append_file sales.orders", "append_file sales.clicks", "append_file sales.customers",
              "append_file odd-db.it's a.table", "create_table ext.events", "read ext.events",
              "read sales.recent sales.orders[20240304,20240305]", "read sales.orders",
              "read odd-db.it's a.table", "read sales.orders[20240305] sales.customers",
              "read sales.orders[20240303]", "append_file sales.clicks"});
  CHECK(Lines(events.begin() + 26, events.begin() + 29) ==
        Lines{"append_file sales.orders", "drop_partition sales.orders[20240301]",
              "alter_schema sales.orders"});
  CHECK(events[32] == "drop_table sales.buyers");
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

TEST_CASE("each command of a ClickHouse ALTER is a write of its own") {
  CHECK(TestLogs().add_file(source_path("tests/data/misread/three_drops.jsonl")).events() ==
        Lines{"0 read dw.t", "60.001 drop_partition dw.t[1]", "60.001 drop_partition dw.t[2]",
              "60.001 drop_partition dw.t[3]", "120 read dw.t"});
}

TEST_CASE("a ClickHouse statement that is not understood is counted, and is no write") {
  const TraceFacts facts = TestLogs()
                               .add(
                                   "event_time\tquery_kind\tquery\ttables\n"
                                   "1\tSelect\tSELECT 1 FROM t\t['d.t']\n"
                                   "2\tAlter\tALTER TABLE t FROB\t['d.t']\n"
                                   "3\tAlter\t\t['d.t']\n"
                                   "4\tAlter\tALTER TABLE t FREEZE\t['d.t']\n")
                               .facts();
  CHECK(facts.all_writes() == 0);
  CHECK(rows_skipped(facts.accounts[0], "statement not understood") == 2);
  CHECK(rows_skipped(facts.accounts[0], "neither reads nor changes a table") == 1);
}

TEST_CASE("ByConity's names are one table, and its system tables are skipped") {
  const TraceFacts facts =
      TestLogs()
          .add_file(source_path("tests/data/misread/byconity_names.jsonl"))
          .add(R"({"event_time":"2024-03-25T10:05:00Z","tables":["`1234.cnch_system`.parts"]})")
          .facts();
  REQUIRE(facts.tables.size() == 1);
  CHECK(facts.tables[0].name == "dw.orders");
  CHECK(facts.queries == 3);
}

TEST_CASE("a ClickHouse row that lists no tables takes them from its statement") {
  CHECK(events_in("event_time\tcurrent_database\tquery\n"
                  "1\td\tINSERT INTO a SELECT * FROM e.b, system.one, numbers(3)\n") ==
        Lines{"0 append_file d.a", "0 read e.b"});
}

}  // namespace lakesim
