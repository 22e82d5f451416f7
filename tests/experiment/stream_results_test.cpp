// Results and freshness for each source of queries.
#include <fmt/format.h>

#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// A dashboard keeps the list of partitions cached, so the job misses each new partition.
std::string hourly_job(const std::string& job_options) {
  return fmt::format(R"(
warmup: 1h
duration: 4h
replications: 2
tables: {{t: {{partitions: 3, fresh_within: 1h}}, other: {{}}}}
queries:
  dashboard: {{tables: t, arrival: {{every: 1m, at: 0s}}, select: {{latest: 1}}}}
  job: {{tables: t, arrival: {{after: load, delay: 30s}}, select: {{latest: 1}}{}}}
  lookup: {{tables: other, arrival: {{every: 10m}}}}
writes: {{load: {{tables: t, schedule: {{every: 1h, at: 5m}}, action: add_partition}}}}
policies: {{p: {{ttl: 20m}}}}
)",
                     job_options);
}

std::string stream_sizes(const Cell& cell) {
  std::string text;
  for (const Row& stream : cell.streams) {
    text += fmt::format("{}={} ", stream.name, value_in(stream, "queries"));
  }
  return text;
}

}  // namespace

TEST_CASE("a stream's fresh_within applies where it is tighter than the table's") {
  for (const char* looser : {"", ", fresh_within: 1d"}) {
    CHECK(value_in(results_of(hourly_job(looser)).cells.front(), "acceptable_rate") == 1);
  }
  const Cell cell = results_of(hourly_job(", fresh_within: 0s")).cells.front();
  REQUIRE(stream_sizes(cell) == "dashboard=480 job=8 lookup=48 ");
  CHECK(value_in(cell.streams[0], "acceptable_rate") == 1);
  CHECK(value_in(cell.streams[1], "acceptable_rate") == 0);
  CHECK(value_in(cell.tables[0], "acceptable_rate") == Approx(480.0 / 488));
  CHECK(value_in(cell, "acceptable_rate") == Approx(528.0 / 536));
  CHECK(value_in(cell.streams[2], "stale_query_rate_high") == 0);
}

TEST_CASE("the streams' look-ups and calls sum to the whole, and memory is not split") {
  const Cell cell = results_of(hourly_job(", without_settings: 50%")).cells.front();
  for (const char* metric : {"lookups", "hits", "metastore_calls_per_s", "list_calls_per_s"}) {
    double sum = 0;
    for (const Row& stream : cell.streams) {
      sum += value_in(stream, metric);
    }
    CHECK(sum > 0);
    CHECK(sum == Approx(value_in(cell, metric)));
  }
  CHECK_FALSE(cell.streams[0]["memory_mean_bytes"].value);
}

TEST_CASE("an expectation can bound a stream") {
  const auto expecting = [](const std::string& stream, const std::string& metric) {
    return results_of(hourly_job(", fresh_within: 0s") +
                      fmt::format("expect: [{{stream: {}, metric: {}, min: 1}}]", stream, metric))
        .verdicts.front();
  };
  CHECK(expecting("dashboard", "acceptable_rate").met);
  CHECK_FALSE(expecting("job", "acceptable_rate").met);
  CHECK_THAT(error_of([&] { expecting("jobs", "acceptable_rate"); }), has("did you mean 'job'"));
  CHECK_THAT(error_of([&] { expecting("job", "entries_peak"); }), has("not measured by stream"));
}

TEST_CASE("a log's streams are reported, and a scenario can set their freshness") {
  const Scratch logs;
  const auto replay = [&](const std::string& rows, const std::string& rest) {
    return results_of(
               "replay: '" + logs.write("log.csv", "time,op,table,stream\n" + rows).string() +
               "'\ntables: {t: {match: t, fresh_within: 1h}}\npolicies: {p: {ttl: 1h}}\n" + rest)
        .cells.front();
  };
  const std::string rows = "0,read,t,\n10,append_file,t,\n20,read,t,etl\n30,read,t,bi\n";
  const Cell cell = replay(rows, "streams: {etl: {fresh_within: 5s}}");
  REQUIRE(stream_sizes(cell) == "(unnamed)=1 bi=1 etl=1 ");
  CHECK(value_in(cell.streams[1], "acceptable_rate") == 1);
  CHECK(value_in(cell.streams[2], "acceptable_rate") == 0);
  CHECK_THAT(error_of([&] { replay(rows, "streams: {elt: {fresh_within: 5s}}"); }), has("'elt'"));

  std::string of_many_users = rows;
  for (int query = 0; query < 120; ++query) {
    of_many_users += fmt::format("{},read,t,user{}\n", 40 + query, query / 2);
  }
  const Cell crowded = replay(of_many_users, "streams: {etl: {fresh_within: 5s}}");
  CHECK(crowded.streams.size() == StreamSet::kMostLogged + 2);
  CHECK_THAT(stream_sizes(crowded), has("etl=1 ") && has("(others)=22 "));
}

TEST_CASE("an engine's log names streams by resource group, source or user") {
  const auto streams_in = [](const std::string& log) {
    const Scratch logs;
    return stream_sizes(results_of("replay: '" + logs.write("log.jsonl", log).string() +
                                   "'\npolicies: {p: {ttl: 1h}}")
                            .cells.front());
  };
  std::string trino;
  int second = 10;
  for (const char* context : {R"("resourceGroupId":["global","etl"],"source":"dbt")",
                              R"("resourceGroupId":["global"],"source":"superset")",
                              R"("resourceGroupId":["global"],"source":null)"}) {
    trino += fmt::format(R"({{"createTime":"2024-03-01T00:00:{0}Z","metadata":{{"queryId":"{0}",)"
                         R"("queryState":"FINISHED","query":"SELECT * FROM hive.dw.t"}},)"
                         R"("context":{{"user":"analyst",{1}}},"ioMetadata":{{"inputs":)"
                         R"([{{"catalogName":"hive","schema":"dw","table":"t"}}]}}}})"
                         "\n",
                         ++second, context);
  }
  CHECK(streams_in(trino) == "analyst=1 global.etl=1 superset=1 ");
  CHECK(streams_in(R"({"query_start_time":"2024-03-01 00:00:00","user":"etl",)"
                   R"("query":"SELECT * FROM dw.t","tables":["dw.t"]})") == "etl=1 ");
}

}  // namespace lakesim
