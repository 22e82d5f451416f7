#include <map>

#include "base/random.h"
#include "io/csv.h"
#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

constexpr Timestamp kFirstSqlDay = std::chrono::days(19783);  // 2024-03-01

// A ClickHouse log with one statement an hour, from 1 March 2024 at 01:00.
std::string log_of_statements(const Lines& statements) {
  std::string log = "event_time,current_database,query\n";
  Timestamp time = kFirstSqlDay;
  for (const std::string& sql : statements) {
    log += csv_record(Lines{format_timestamp(time += std::chrono::hours(1)), "dw", sql});
  }
  return log;
}

// What the queries on dw.t read, given its row of the catalog.
Lines reads_of_conditions(Lines conditions, std::string_view catalog_row) {
  for (std::string& condition : conditions) {
    condition.insert(0, "SELECT * FROM t WHERE ");
  }
  Lines events =
      TestLogs()
          .add(log_of_statements(conditions))
          .with_catalog(fmt::format("table,partition_columns,partitions\ndw.t,{}\n", catalog_row))
          .events();
  for (std::string& event : events) {
    event.erase(0, event.find("dw.t") + 4);
  }
  return events;
}

// Four days of queries on two tables that get each day's partition at 01:00.
struct WorkloadInSql {
  std::string writes = "time,op,table,partition\n";
  std::string events = "time,op,table,partition,query_id\n";
  std::map<std::string, std::string> logs{
      {"clickhouse", "query_start_time,current_database,query,tables\n"}};

  WorkloadInSql() {
    Random random({3});
    for (int hour = 0; hour < 96; ++hour) {
      time_ = kFirstSqlDay + std::chrono::hours(hour);
      for (const char* table : {"a", "b"}) {
        if (hour % 24 == 1) {
          writes +=
              fmt::format("{},add_partition,dw.{},dt={}\n", format_timestamp(time_), table, day(0));
        }
      }
      time_ += std::chrono::minutes(10);
      add_query(hour, random.chance(0.5) ? "a" : "b", random.below(6),
                1 + static_cast<int>(random.below(9)));
    }
  }

 private:
  std::string day(int back) const {
    return format_timestamp(time_ - std::chrono::days(back), "%Y-%m-%d");
  }

  void add_query(int hour, const std::string& table, std::size_t kind, int back) {
    const int newest = hour % 24 == 0 ? 1 : 0;
    struct Shape {
      std::string sql;
      int oldest;
      int newest;
    };
    const Shape shape = std::vector<Shape>{
        {fmt::format("SELECT * FROM {} WHERE dt = '{}' AND id = {}", table, day(back), hour), back,
         back},
        {fmt::format("select * from DW.`{}` x where x.dt >= current_date - {}", table, back), back,
         newest},
        {fmt::format("SELECT 1 FROM {} WHERE dt BETWEEN '{}' AND '{}'", table, day(back + 2),
                     day(back)),
         back + 2, back},
        {fmt::format("WITH c AS (SELECT * FROM {}) SELECT * FROM c WHERE dt IN ('{}', '{}')", table,
                     day(2), day(1)),
         2, 1},
        {fmt::format("SELECT * FROM {} WHERE dt = today()", table), 0, 0},
        {fmt::format("SELECT * FROM {} f JOIN dim d ON f.id = d.id WHERE dt = yesterday()", table),
         1, 1}}[kind];
    const std::string time = format_timestamp(time_);
    for (int each = shape.oldest; each >= shape.newest; --each) {
      events += fmt::format("{},read,dw.{},dt={},q{}\n", time, table, day(each), hour);
    }
    const bool joins = kind == 5;
    events += joins ? fmt::format("{},read,dw.dim,,q{}\n", time, hour) : "";
    logs["clickhouse"] += csv_record(
        Lines{time, "dw", shape.sql, fmt::format("[{}'dw.{}']", joins ? "'dw.dim'," : "", table)});
    logs["starrocks"] += fmt::format(
        "{},000 [query] "
        "|Timestamp={}|Catalog=hive|Db=dw|State=EOF|Time=0|QueryId=q{}|Stmt={}|Digest=\n",
        time, time_ / std::chrono::milliseconds(1), hour, shape.sql);
    logs["athena"] += fmt::format(
        R"({{"QueryExecutionId":"q{}","Query":"{}","QueryExecutionContext":{{"Database":"dw"}},)"
        R"("Status":{{"State":"SUCCEEDED","SubmissionDateTime":"{}Z"}}}})"
        "\n",
        hour, shape.sql, time);
    logs["doris"] += fmt::format(
        "{0},000 [query] "
        "|QueryId=q{1}|Timestamp={0}.000|Ctl=hive|Db=dw|State=EOF|Time(ms)=0|Stmt={2}\n",
        time, hour, shape.sql);
  }

  Timestamp time_{};
};

}  // namespace

TEST_CASE("a workload with partitions only in its SQL gives the events of its event log") {
  const WorkloadInSql workload;
  const Lines expected = TestLogs().add(workload.events).add(workload.writes).events();
  REQUIRE(expected.size() == 96 + 8);
  for (const auto& [format, log] : workload.logs) {
    CAPTURE(format);
    TestLogs logs;
    logs.add(log).add(workload.writes);
    CHECK(logs.events() == expected);
    CHECK(logs.facts().accounts[0].format == format);
    CHECK_THAT(caveats_of(logs.facts()), !has("partition"));
  }
}

TEST_CASE("a range of dates implies a partition for each day, up to the day of the query") {
  CHECK(reads_of_conditions({"dt >= today() - 2", "dt = '2024-02-20'", "dt >= '1970-01-01'"},
                            "dt,") ==
        Lines{"[dt=2024-02-28,dt=2024-02-29,dt=2024-03-01]", "[dt=2024-02-20]",
              "[dt=2024-02-20,dt=2024-02-28,dt=2024-02-29,dt=2024-03-01]"});

  Lines two_days(24, "id = 1");
  two_days.front() = two_days.back() = "dt > 20240228";
  const Lines reads = reads_of_conditions(two_days, "dt,");
  CHECK(reads.front() == "[dt=20240229,dt=20240301]");
  CHECK(reads.back() == "[dt=20240229,dt=20240301,dt=20240302]");
}

TEST_CASE("the catalog's count limits the days that a range implies") {
  CHECK(reads_of_conditions({"dt <= today()", "dt > '2000-01-01'"}, "dt,2") ==
        Lines(2, "[dt=2024-02-29,dt=2024-03-01]"));
}

TEST_CASE("a table of months gets no partitions for the days between") {
  CHECK(reads_of_conditions({"dt IN ('2023-12-01', '2024-03-01')", "dt >= '2024-01-01'"},
                            "dt,")[1] == "[dt=2024-01-01,dt=2024-02-01,dt=2024-03-01]");
}

TEST_CASE("an implied day has the values of the other columns that logs name") {
  const Lines events =
      without_times(TestLogs()
                        .add(log_of_statements({"ALTER TABLE t ADD PARTITION (dt='2024-03-01', "
                                                "hour='09') PARTITION (dt='2024-03-01', hour='10')",
                                                "SELECT * FROM t WHERE dt = yesterday()",
                                                "SELECT * FROM t WHERE hour > 9",
                                                "ALTER TABLE t DROP PARTITION (dt='2024-02-29')"}))
                        .events());
  CHECK(Lines(events.begin() + 2, events.end()) ==
        Lines{"read dw.t[dt=2024-02-29/hour=09,dt=2024-02-29/hour=10]",
              "read dw.t[dt=2024-02-29/hour=10,dt=2024-03-01/hour=10]",
              "drop_partition dw.t[dt=2024-02-29/hour=09]",
              "drop_partition dw.t[dt=2024-02-29/hour=10]"});
}

TEST_CASE("what cannot be worked out reads everything, and its share is given") {
  TestLogs logs;
  logs.add(log_of_statements({"SELECT * FROM t WHERE dt = today()",
                              "SELECT * FROM t WHERE f(dt) = 1", "SELECT * FROM t",
                              "SELECT * FROM u WHERE dt = today()",
                              "SELECT * FROM flat WHERE dt = today()"}))
      .with_catalog("table,partition_columns,partitions\ndw.t,dt,9\ndw.u,,9\ndw.flat,,0\n");
  CHECK(without_times(logs.events()) ==
        Lines{"read dw.t[dt=2024-03-01]", "read dw.t", "read dw.t", "read dw.u", "read dw.flat"});
  CHECK_THAT(caveats_of(logs.facts()), has("2 of 5 queries (40%) could not be worked out"));
}

TEST_CASE("IF NOT EXISTS changes only what is not there") {
  const std::string add = "ALTER TABLE t ADD IF NOT EXISTS PARTITION (dt='1')";
  const std::string create = "CREATE TABLE IF NOT EXISTS t (a Int8)";
  CHECK(without_times(events_in(log_of_statements({create, add, add, "DROP TABLE t", create}))) ==
        Lines{"add_partition dw.t[dt=1]", "drop_table dw.t", "create_table dw.t"});
}

TEST_CASE(
    "an event log's predicates are compared by meaning, and choose partitions if it names none") {
  TestLogs logs;
  logs.add(
      "time,op,table,partition,predicate\n"
      "0,read,t,dt=2,dt >= 2\n1,read,t,dt=2,2 <= DT and id = 7\n2,read,t,dt=1,my "
      "filter\n3,read,t,,dt < 2\n");
  const auto filters = logs.filters();
  CHECK(filters[0] == filters[1]);
  CHECK(filters[2] != 0);
  CHECK(filters[2] != filters[0]);
  CHECK(logs.events().back() == "3 read t[dt=1]");
}

}  // namespace lakesim
