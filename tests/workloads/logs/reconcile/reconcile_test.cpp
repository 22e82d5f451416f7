#include "base/natural_order.h"
#include "tests/workloads/logs/log_testing.h"
#include "workloads/catalog.h"
#include "workloads/logs/reconcile/object_paths.h"
#include "workloads/logs/reconcile/partition_names.h"

namespace lakesim {
namespace {

std::string event_rows(const std::string& rows) {
  return "time,op,table,partition,query_id,own,predicate\n" + rows;
}

Lines table_names_of(const TestLogs& logs) {
  Lines names;
  for (const LoggedTable& table : logs.facts().tables) {
    names.push_back(table.name);
  }
  return names;
}

// What `pick` makes of each event.
template <class Pick>
auto picked_from(const TestLogs& logs, Pick pick) {
  const auto trace = logs.read();
  std::vector<TableId> ids(trace->facts().tables.size());
  std::iota(ids.begin(), ids.end(), 0);
  const std::vector<LogFile> files(trace->facts().accounts.size());
  const auto source = trace->replay(ids, files, {}, TimeSpan::all());
  std::vector<decltype(pick(Event()))> picked;
  while (const Event* event = source->next()) {
    picked.push_back(pick(*event));
  }
  return picked;
}

std::string rows_every(int gap, int first, int last, std::string_view op) {
  std::string rows;
  for (int time = first; time <= last; time += gap) {
    rows += fmt::format("{},{},t\n", time, op);
  }
  return rows;
}

}  // namespace

TEST_CASE("names are one table if they differ only in case, or in a catalog that one lacks") {
  const std::string other = GENERATE("DW.Orders", "hive.dw.orders", "1234.hive$$dw.orders");
  CHECK(TestLogs()
            .add(event_rows("0,read,dw.orders\n"))
            .add(event_rows("1,append_file," + other + "\n"))
            .events() == Lines{"0 read dw.orders", "1 append_file dw.orders"});
  CHECK(table_names_of(TestLogs().add(event_rows("0,read,a.dw.t\n1,read,b.dw.t\n2,read,t\n"))) ==
        Lines{"a.dw.t", "b.dw.t", "t"});
}

TEST_CASE("a name that fits two tables that are read is refused until the user chooses") {
  const std::string reads = event_rows("0,read,a.dw.t\n1,read,b.dw.t\n");
  const std::string write = event_rows("2,append_file,dw.t\n");
  CHECK_THAT(TestLogs().add(reads).add(write).error(),
             has("log1: the table 'dw.t' could be 'a.dw.t' or 'b.dw.t'"));
  CHECK(TestLogs().add(reads).add(write, {.default_catalog = "b"}).writes() ==
        Lines{"append_file b.dw.t"});
  CHECK(TestLogs().add(reads, {.map_catalogs = {"b=a"}}).add(write).events() ==
        Lines{"0 read dw.t", "1 read dw.t", "2 append_file dw.t"});

  TestLogs chosen;
  chosen.add(reads, {.catalogs = {"b"}}).add(write);
  CHECK(chosen.events() == Lines{"0 read dw.t", "1 append_file dw.t"});
  CHECK(rows_skipped(chosen.facts().accounts[0], "catalog that was not chosen") == 1);
}

TEST_CASE("groups and the catalog file find a table under any of its names") {
  const TraceFacts facts =
      TestLogs()
          .add(event_rows("0,read,dw.a\n1,append_file,hive.dw.a\n2,read,dw.b\n3,read,hive.dw.c\n"))
          .facts();
  const std::vector<TableGroup> groups{{.name = "prefixed", .match = {"hive.*"}}};
  const std::vector<CatalogRow> rows{{"DW.A", 1}, {"hive.dw.b", 2}, {"dw.c", 3}};
  const Catalog catalog(groups, facts.tables, rows);
  REQUIRE(catalog.size() == 3);
  CHECK(catalog.groups()[0].tables.count == 2);
  for (std::int64_t table = 0; table < 3; ++table) {
    CHECK(catalog.table(catalog.logged_ids()[table]).shape->partitions == table + 1);
  }
}

TEST_CASE("a catalog's count includes the partitions that are added before the first query") {
  const TraceFacts facts =
      TestLogs()
          .add(event_rows(
              "0,add_partition,t,a\n1,add_partition,t,b\n2,read,t\n3,add_partition,t,c\n"))
          .facts();
  const std::vector<CatalogRow> rows{{"t", 10}};
  CHECK(Catalog({}, facts.tables, rows).table(0).shape->partitions == 8);
}

TEST_CASE("an object's path gives its table and partition") {
  const auto [key, name, partition] = GENERATE(table<std::string, std::string, std::string>({
      {"warehouse/dw.db/t/dt=1/r=eu/part-0", "dw.t", "dt=1/r=eu"},
      {"dw.db/t/2024/03/part-0", "dw.t", ""},
      {"dw.db/data/a.parquet", "dw.data", ""},
      {"dw.db/t-072559a7319d4553be8cb018ddc80598/data/Ab3x/dt=1/a.parquet", "dw.t", "dt=1"},
      {"lake/dw/t/data/dt=1/a.parquet", "dw.t", "dt=1"},
      {"lake/dw/t/metadata/v3.metadata.json", "dw.t", ""},
      {"lake/dw/t/_delta_log/00000000000000000001.json", "dw.t", ""},
      {"lake/dw/t/_change_data/a.parquet", "", ""},
      {"dw/data/a.csv", "dw.data", ""},
  }));
  CAPTURE(key);
  CHECK(place_of_object(key).table == name);
  CHECK(place_of_object(key).partition == partition);
}

TEST_CASE("a folder outside any database is the table of the default database") {
  const auto write_with = [](const std::string& table) {
    return TestLogs()
        .add(event_rows("2024-03-01T00:00:00Z,read," + table + "\n"))
        .add("warehouse/t/a.csv\t2024-03-01T00:00:01+00:00\t5\n")
        .writes()
        .at(0);
  };
  CHECK(write_with("default.t") == "append_file default.t 5");
  CHECK(write_with("dw.t") == "append_file warehouse.t 5");
}

TEST_CASE("numbers in partitions' names compare by value") {
  const Lines rising{
      "", "d=1/h=2", "d=1/h=10", "d=09", "d=9", "d=9a", "d=10", "d=100000000000000000000", "d=a"};
  for (std::size_t i = 0; i < rising.size(); ++i) {
    for (std::size_t j = 0; j < rising.size(); ++j) {
      CAPTURE(rising[i], rising[j]);
      CHECK(precedes_naturally(rising[i], rising[j]) == (i < j));
    }
  }
}

TEST_CASE("a partition is the same with and without the name of its column") {
  CHECK(events_in(event_rows("0,read,t,2024-03-01\n1,append_file,t,dt=2024-03-01\n")) ==
        Lines{"0 read t[dt=2024-03-01]", "1 append_file t[dt=2024-03-01]"});
}

TEST_CASE("a partition exists before its add only if a write or a read has found it") {
  const auto initial_after = [](const std::string& earlier) {
    return TestLogs()
        .add(earlier)
        .add(event_rows("100,add_partition,s.t,dt=1\n"))
        .facts()
        .tables[0]
        .initial_partitions;
  };
  CHECK(initial_after(event_rows("0,read,s.t,dt=1\n")) == 0);
  CHECK(initial_after(event_rows("0,append_file,s.t,dt=1\n")) == 1);
  CHECK(initial_after(
            R"({"createTime":0,"ioMetadata":{"inputs":[{"catalogName":"hive",)"
            R"("schema":"s","table":"t","connectorInfo":{"partitionIds":["dt=1"]}}]}})") == 1);
}

TEST_CASE("a table that first appears in create_table does not exist at the start") {
  const auto tables =
      TestLogs()
          .add(event_rows("0,drop_table,a\n1,create_table,a\n2,create_table,b\n3,read,b\n"))
          .facts()
          .tables;
  CHECK(tables.at(0).exists_at_start);
  CHECK(!tables.at(1).exists_at_start);
}

TEST_CASE("an id joins rows only within the query window, and some ids are none") {
  const std::string rows = event_rows("0,read,a,,7\n300,read,b,,7\n301,read,c,,7\n");
  CHECK(events_in(rows) == Lines{"0 read a b", "301 read c"});
  CHECK(events_in(rows, {.query_window = std::chrono::hours(1)}) == Lines{"0 read a b c"});
  const std::string none = GENERATE("-", "\\N", "null", "NULL", "Null");
  CHECK(events_in(event_rows(fmt::format("0,read,a,,{0}\n1,read,b,,{0}\n", none))).size() == 2);
}

TEST_CASE("writes to one table with one id are one commit") {
  TestLogs logs;
  logs.add(
      event_rows("0,append_file,a,p,7\n1,append_file,b,p,7\n2,append_file,a,q,7\n3,append_file,a,"
                 "q\n400,append_file,a,q,7\n"));
  CHECK(picked_from(logs, [](const Event& write) { return write.commit; }) ==
        std::vector<std::uint32_t>{1, 2, 1, 0, 3});
}

TEST_CASE("equal predicates give equal filters, and none gives 0") {
  TestLogs logs;
  logs.add(
      event_rows("0,read,t,p,,,dt>1\n1,read,t,q,1,,dt>1\n1,read,t,p,1,,dt>1\n2,read,t,p,,,dt>0\n3,"
                 "read,t,p\n"));
  const auto filters = picked_from(logs, [](const Event& query) { return query.reads[0].filter; });
  REQUIRE(filters.size() == 4);
  CHECK(filters[0] != 0);
  CHECK(filters[1] == filters[0]);
  CHECK(filters[2] != filters[0]);
  CHECK(filters[3] == 0);
}

TEST_CASE("writes of two logs are paired one to one, and the pair keeps what either knows") {
  const auto merged = [](const std::string& one, const std::string& other) {
    return TestLogs().add(event_rows(one)).add(event_rows(other)).events();
  };
  CHECK(merged("0,append_file,t,p\n1,append_file,t,p\n", "30,append_file,t,p\n").size() == 2);
  CHECK(merged("0,append_file,t,p\n", "61,append_file,t,p\n").size() == 2);
  CHECK(merged("0,append_file,t,p\n", "1,append_file,t,q\n").size() == 2);
  CHECK(merged("0,drop_partition,t,p\n", "1,add_partition,t,p\n").size() == 2);
  CHECK(merged("0,append_file,t,p\n", "60,overwrite_in_place,t,p\n") ==
        Lines{"0 overwrite_in_place t[p]"});
  CHECK(merged("0,add_partition,t\n", "5,add_partition,t,p\n") == Lines{"0 add_partition t[p]"});
  CHECK(merged("0,replace_files,t,p\n40,append_file,t,p\n", "41,append_file,t,p\n") ==
        Lines{"0 replace_files t[p]", "40 append_file t[p]"});

  TestLogs logs;
  logs.add(event_rows("0,append_file,t\n9,append_file,u\n"))
      .add(event_rows("1,append_file,t,,,1\n"));
  CHECK(picked_from(logs, [](const Event& write) { return write.style->own; }) ==
        std::vector{true, false});
}

TEST_CASE("a table that is written without a pause is paired to its end") {
  constexpr int kWrites = 10'000;
  const TraceFacts facts = TestLogs()
                               .add(event_rows(rows_every(10, 0, 10 * kWrites - 1, "append_file")))
                               .add(event_rows(rows_every(10, 3, 10 * kWrites - 1, "append_file")))
                               .facts();
  CHECK(facts.all_writes() == kWrites);
}

TEST_CASE("an engine's writes are own only if its queries are replayed") {
  const std::string insert =
      R"({"createTime":5,"metadata":{"queryState":"FINISHED","query":"INSERT INTO s.t VALUES 1"},)"
      R"("ioMetadata":{"inputs":[],"output":{"catalogName":"hive","schema":"s","table":"t"}}})";
  const auto is_own_with = [&](const std::string& reads) -> bool {
    return picked_from(TestLogs().add(reads).add(insert),
                       [](const Event& event) { return event.is_write() && event.style->own; })
        .back();
  };
  CHECK(is_own_with(
      R"({"createTime":0,"ioMetadata":{"inputs":[{"catalogName":"hive","schema":"s","table":"t"}]}})"));
  CHECK(!is_own_with(event_rows("0,read,s.t\n")));
  CHECK_THAT(error_in_log(event_rows("0,append_file,t,,,2\n")), has(":2: own is '2'"));
}

TEST_CASE("a write that is said to be another's does not repeat the engine's statement") {
  const std::string engine_log =
      R"({"createTime":0,"ioMetadata":{"inputs":[{"catalogName":"hive","schema":"s","table":"t"}]}})"
      "\n"
      R"({"createTime":5,"metadata":{"queryState":"FINISHED","query":"INSERT INTO s.t VALUES 1"},)"
      R"("ioMetadata":{"inputs":[],"output":{"catalogName":"hive","schema":"s","table":"t"}}})";
  const auto writes_with = [&](const std::string& row) {
    return TestLogs().add(engine_log).add(event_rows(row)).facts().all_writes();
  };
  CHECK(writes_with("6,append_file,s.t\n") == 1);
  CHECK(writes_with("6,append_file,s.t,,,0\n") == 2);
}

TEST_CASE("the period is that of the queries, less any end that a log of writes does not cover") {
  const std::string reads = event_rows(rows_every(1000, 100'000, 200'000, "read"));
  const auto period_with = [&](const std::string& rows) {
    const TraceFacts facts = TestLogs().add(reads).add(event_rows(rows)).facts();
    return facts.period.covered ? facts.spell(*facts.period.covered) : facts.period.reason;
  };
  const std::string all = "from second 100000 to second 200000";
  CHECK(period_with(rows_every(1000, 0, 300'000, "append_file")) == all);
  CHECK(period_with(rows_every(1000, 120'000, 180'000, "append_file")) == all);
  CHECK(period_with(rows_every(1000, 121'000, 180'000, "append_file")) ==
        "from second 121000 to second 200000");
  CHECK(period_with(rows_every(100, 103'600, 150'000, "append_file")) ==
        "from second 100000 to second 150000");
  CHECK(period_with("150000,append_file,t\n") == all);
  CHECK(period_with("150000,append_file,t\n150001,append_file,t\n150002,read,t\n") == all);
  CHECK(period_with("0,read,t\n900000,read,t\n") == all);
  CHECK_THAT(period_with(rows_every(100, 0, 1000, "append_file")), has("no time has both"));
}

TEST_CASE("another writer's row does not repeat a statement that chose its partitions by filter") {
  const std::string engine =
      "2024-03-01 00:00:00,000 [query] |Timestamp=1709251200000|Catalog=hive|Db=d|State=EOF|Time=0"
      "|QueryId=a|Stmt=SELECT * FROM t WHERE dt = '1'|Digest=\n"
      "2024-03-01 00:00:10,000 [query] |Timestamp=1709251210000|Catalog=hive|Db=d|State=OK|Time=0"
      "|QueryId=b|Stmt=DELETE FROM t WHERE dt = '1'|Digest=\n";
  const auto writes_with = [&](const std::string& own) {
    return TestLogs()
        .add(engine)
        .add(event_rows("1709251100,add_partition,d.t,dt=1,,,\n"
                        "1709251215,drop_partition,d.t,dt=1,," +
                        own + ",\n"))
        .writes()
        .size();
  };
  CHECK(writes_with("") == 2);
  CHECK(writes_with("0") == 3);
}

}  // namespace lakesim
