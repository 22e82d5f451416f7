#include "experiment/running/key_runs.h"

#include <fmt/format.h>

#include "experiment/experiment.h"
#include "tests/support/testing.h"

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
