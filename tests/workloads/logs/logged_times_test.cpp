#include "tests/workloads/logs/log_testing.h"

namespace lakesim {
namespace {

LoggedTimes times_in(std::string_view log) { return TestLogs().add(log).facts().logged_times; }

// Twenty queries of a partitioned Hive table, whose planning took 5 ms of processor time.
std::string trino_table_with_planning_of(int milliseconds) {
  std::string log =
      "query_id\tquery_state\tquery\tschema\tinputs_json\tanalysis_time_millis\t"
      "planning_time_millis\tplanning_cpu_time_millis\n";
  for (int second = 10; second < 30; ++second) {
    log += fmt::format(
        "20240301_1200{}_00001_abcde\tFINISHED\tSELECT * FROM t\tdw\t{}\t10\t{}\t5\n", second,
        R"([{"catalogName":"hive","schema":"dw","table":"t",)"
        R"("connectorInfo":{"partitionIds":["dt=1"],"partitioned":true}}])",
        milliseconds);
  }
  return log;
}

}  // namespace

TEST_CASE("a real Trino log gives planning times, and the time of a metastore call") {
  const LoggedTimes times =
      TestLogs()
          .add_file(source_path("tests/data/trino/statements/trino_http_listener.jsonl.gz"))
          .facts()
          .logged_times;
  CHECK(*times.planning.percentile(0.5) == Approx(0.075).margin(0.015));
  // The metastore's own log of these statements has about 25 ms from one call to the next.
  CHECK(to_seconds(times.metastore_latency().value().quantile(0.5)) == Approx(0.025).margin(0.005));
}

TEST_CASE("planning that a cache spares from waiting says nothing of the metastore's latency") {
  const LoggedTimes uncached = times_in(trino_table_with_planning_of(45));
  CHECK(*uncached.planning.percentile(0.5) == Approx(0.055));
  CHECK(uncached.metastore_latency().value().mean() == std::chrono::milliseconds(40));

  const LoggedTimes cached = times_in(trino_table_with_planning_of(6));
  CHECK(cached.planning.count() == 20);
  CHECK(!cached.metastore_latency());
}

TEST_CASE("a log without times leaves them unknown") {
  const LoggedTimes times =
      TestLogs()
          .add_file(source_path("tests/data/trino/statements/trino_mysql_listener.tsv"))
          .facts()
          .logged_times;
  CHECK(times.planning.count() == 0);
  CHECK(!times.metastore_latency());
}

TEST_CASE("ClickHouse's log gives planning times and the hits of its Iceberg cache") {
  const TraceFacts facts =
      TestLogs()
          .add(
              R"({"query_start_time":1,"tables":["d.t"],"ProfileEvents":{"QueryParseMicroseconds":9,)"
              R"("QueryAnalysisMicroseconds":1000,"QueryPlanBuildMicroseconds":200,)"
              R"("QueryPlanOptimizeMicroseconds":30,"IcebergMetadataFilesCacheHits":7}})")
          .facts();
  CHECK(*facts.logged_times.planning.max() == Approx(0.00123));
  CHECK(facts.logged_lookups.value()[Tier::metadata_files].hits == 7);
}

TEST_CASE("Doris's log gives planning times, and -1 is none") {
  const auto line = [](int id, int plan) {
    return fmt::format(
        "2024-03-25 14:00:09,080 [query] |QueryId={}|Timestamp=2024-03-25 14:00:09.000|Ctl=hive"
        R"(|Db=dw|Time(ms)=80|PlanTimesMs={{"plan":{},"analyze":3}}|Stmt=select * from t)"
        "\n",
        id, plan);
  };
  const LoggedTimes times = times_in(line(1, 12) + line(2, -1));
  CHECK(times.planning.count() == 1);
  CHECK(*times.planning.max() == Approx(0.012));
}

TEST_CASE("a metastore's log gives the times of its calls for tables") {
  std::string log =
      "2024-03-01T12:00:00,000  INFO [w] HiveMetaStore.audit: ugi=a\tip=192.0.2.1\t"
      "cmd=get_table : db=dw tbl=t\n";
  for (int call = 0; call < 10; ++call) {
    for (const char* end : {"get_table_req start=1 end=9 duration=8", "get_tables duration=90"}) {
      log +=
          fmt::format("2024-03-01T12:00:01,000 DEBUG [w] PerfLogger: </PERFLOG method={}>\n", end);
    }
  }
  CHECK(times_in(log).metastore_latency().value().mean() == std::chrono::milliseconds(8));
}

}  // namespace lakesim
