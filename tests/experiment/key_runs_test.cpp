#include "experiment/running/key_runs.h"

#include <fmt/format.h>

#include "experiment/experiment.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

Results run_on_keys(const std::string& file, std::string_view content, const std::string& rest) {
  const Scratch scratch;
  scratch.write(file, content);
  const Registries registries;
  Inputs inputs(registries);
  return run_experiment(load_scenario(scratch.write("s.yaml", "replay: " + file + "\n" + rest)),
                        inputs);
}

TEST_CASE("a sweep over a key trace gives a cell for each point and policy") {
  const Results results =
      run_on_keys("t.txt", "a\nb\nc\na\nb\nc\n",
                  "policies: {plain: {}, best: {eviction: belady}}\n"
                  "sweep: {capacity: [2, 3]}\n"
                  "expect: [{tier: keys, metric: misses_cold, min: 3, max: 3}]");
  std::vector<double> hits;
  for (const Cell& cell : results.cells) {
    hits.push_back(*cell.summary["hits"].value);
    CHECK_FALSE(cell.summary["memory_mean_bytes"].value);
    CHECK_FALSE(cell.summary["stale_lookup_rate"].value);
  }
  CHECK(hits == std::vector<double>{0, 2, 3, 3});
  CHECK(results.verdicts.at(0).met);
  CHECK(results.accounts.at(0).rows_used == 6);
}

TEST_CASE("the traces of a sweep are reported in the sweep's order") {
  const Scratch scratch;
  const std::string longer = scratch.write("weekdays.txt", "a\nb\na\n").string();
  const std::string shorter = scratch.write("sunday.txt", "a\na\n").string();
  const Results results = results_of(ScenarioSource{
      "test", parse_yaml(fmt::format("replay: '{0}'\npolicies: {{p: {{capacity: 2}}}}\n"
                                     "sweep: {{replay: ['{0}', '{1}']}}",
                                     longer, shorter),
                         "test.yaml")});
  REQUIRE(results.accounts.size() == 2);
  CHECK(results.accounts[0].rows_used == 3);
  CHECK(results.accounts[1].rows_used == 2);
}

TEST_CASE("a capacity in percent is that share of the distinct keys, and at least one") {
  std::string keys;
  for (int i = 0; i < 300; ++i) {
    keys += fmt::format("{}\n", i % 100);
  }
  const Results results = run_on_keys(
      "t.txt", keys, "policies: {a: {capacity: 29%}, b: {capacity: 0.1%}, c: {capacity: 2.9%}}");
  CHECK(results.cells[0].summary["entries_peak"].value == 29);
  CHECK(results.cells[1].summary["entries_peak"].value == 1);
  CHECK(results.cells[2].summary["entries_peak"].value == 2);
}

TEST_CASE("a setting that a key trace cannot follow is refused") {
  const auto error = [](const std::string& rest) {
    return error_of([&] { run_on_keys("t.txt", "a\nb\na\n", rest); });
  };
  CHECK_THAT(error("policies: {a: {ttl: 1m}}"), has("has no times, so a TTL"));
  CHECK_THAT(error("policies: {a: {refresh_after: 1m}}"), has("has no times"));
  CHECK_THAT(error("warmup: 1s\npolicies: {a: {}}"), has("has no times"));
  CHECK_THAT(error("policies: {a: {capacity: 1MB}}"), has("has no sizes"));
  CHECK_THAT(error("policies: {a: {tiers: {files: {ttl: 1m}}}}"), has("'tiers' does not apply"));
  CHECK_THAT(error("policies: {a: {adaptive_ttl: {by: age}}}"), has("'adaptive_ttl' does not"));
  CHECK_THAT(error("cluster: {nodes: 2}\npolicies: {a: {}}"), has("'cluster' does not apply"));
}

// The summary of an LRU cache on one of the small traces in tests/data/key_traces.
Row summary_of_key_file(const std::string& file, const std::string& reading = "",
                        const std::string& policy = "capacity: 10") {
  return results_of(
             ScenarioSource{
                 "test",
                 parse_yaml(fmt::format("replay: {{file: '{}', {}}}\npolicies: {{a: {{{}}}}}",
                                        source_path("tests/data/key_traces/" + file).string(),
                                        reading, policy),
                            "test.yaml")})
      .cells.front()
      .summary;
}

TEST_CASE("traces as people publish them give the hits that can be counted from their rows") {
  const auto hits = [](const auto&... arguments) {
    const Row row = summary_of_key_file(arguments...);
    return fmt::format("{} of {}", *row["hits"].value, *row["lookups"].value);
  };
  CHECK(hits("time_id_size.tr") == "3 of 5");
  CHECK(hits("blocks.lis") == "6 of 10");
  CHECK(hits("rows.txt") == "1 of 3");
  CHECK(hits("rows.csv") == "1 of 3");
  CHECK_THAT(error_of([&] { hits("commented.csv"); }),
             has("header has 5 fields but its rows have 4"));
  CHECK(hits("commented.csv", "columns: {key: 3}") == "1 of 3");
  CHECK(hits("exported.csv") == "1 of 3");
  CHECK(hits("ms.csv", "", "capacity: 10, ttl: 1m") == "2 of 3");
  CHECK(hits("ms.csv", "time_format: seconds", "capacity: 10, ttl: 1m") == "0 of 3");
  CHECK(hits("us.csv") == "2 of 3");
  CHECK(hits("us.csv", "time_format: us", "ttl: 500ms") == "1 of 3");
  CHECK_THAT(error_of([&] { hits("us.csv", "", "ttl: 1m"); }), has("ms, us or ns"));
  CHECK(hits("cdn.csv", "columns: {key: cacheKey}") == "2 of 4");
  CHECK_FALSE(summary_of_key_file("cdn.csv")["byte_hit_rate"].value);
  CHECK_THAT(error_of([&] { hits("cdn.csv", "", "capacity: 1kB"); }), has("cdn.csv:3"));
  CHECK(hits("ops.csv") == "1 of 3");
  CHECK(hits("longs.trace") == "1 of 3");
  CHECK(*summary_of_key_file("sized.csv", "", "capacity: 2kB")["byte_hit_rate"].value ==
        Approx(2.0 / 1003));
}

TEST_CASE("a set is a use and no look-up, and a row's TTL applies where it is the shorter") {
  const auto hits = [](std::string_view rows, const std::string& policy) {
    return run_on_keys("t.csv", "time,key,op,ttl\n" + std::string(rows),
                       "policies: {a: " + policy + "}")
        .cells[0]
        .summary["hits"]
        .value;
  };
  CHECK(hits("0,a,get,0\n0,b,get,0\n0,a,set,0\n0,c,get,0\n0,a,get,0\n", "{capacity: 2}") == 1);
  const std::string rows = "0,a,set,10\n0,b,set,0\n9,a,get,0\n10,a,get,0\n99,b,get,0\n";
  CHECK(hits(rows, "{}") == 2);
  CHECK(hits(rows, "{ttl: 1m}") == 1);
  CHECK(hits(rows, "{ttl: 5s}") == 1);  // The miss at 9 stores the entry again.
  CHECK(hits("0,a,set,0\n0,b,set,0\n0,c,set,0\n0,a,set,0\n0,b,get,0\n0,a,get,0\n",
             "{capacity: 2, eviction: belady}") == 2);
}

TEST_CASE("a warm-up may be a share or a number of requests, even within one second") {
  const std::string warmup = GENERATE("40%", "0.4", "2", "2 requests");
  const std::string trace = GENERATE("a\nb\na\nc\na\n", "time,key\n1,a\n1,b\n1,a\n1,c\n2,a\n");
  const Results results = run_on_keys(
      "t.txt", trace, "warmup: " + warmup + "\npolicies: {a: {capacity: 5}, b: {capacity: 1}}");
  CHECK(results.cells[0].summary["lookups"].value == 3);
  CHECK(results.cells[0].summary["hits"].value == 2);
  CHECK(results.cells[1].summary["hits"].value == 0);
  CHECK_THAT(error_of([&] { run_on_keys("t.txt", trace, "warmup: 5\npolicies: {a: {}}"); }),
             has("within the warm-up"));
}

TEST_CASE("oracleGeneral times that go back matter only to settings that need times") {
  std::string records(48, '\0');
  records[0] = 9;
  const auto run = [&](const std::string& rest) {
    return run_on_keys("t.oracleGeneral", records, rest);
  };
  CHECK(run("policies: {a: {}}").cells[0].summary["hits"].value == 1);
  CHECK_THAT(error_of([&] { run("policies: {a: {ttl: 1s}}"); }), has("go back"));
}

}  // namespace
}  // namespace lakesim
