#include <cmath>

#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

void check_expectations(const ScenarioSource& scenario) {
  const Results results = results_of(scenario, 2);
  REQUIRE_FALSE(results.verdicts.empty());
  for (const Verdict& verdict : results.verdicts) {
    INFO(verdict.text);
    CHECK(verdict.met);
  }
}

void check_acceptance(const std::string& name) {
  check_expectations(load_scenario(source_path("tests/acceptance/" + name + ".yaml").string()));
}

// 100 tables, each read at 0.01/s and altered at 1/h.
Cell theory_cell(const std::string& policy, const std::string& rest = "") {
  return results_of(R"(
warmup: 6h
duration: 3d
replications: 2
tables: {t: {count: 100}}
queries: {q: {tables: t, arrival: {poisson: 1/s}}}
writes: {w: {tables: t, schedule: {poisson: 1/h}, action: alter_schema}}
policies: {p: )" + policy +
                    "}\n" + rest)
      .cells.front();
}

}  // namespace

TEST_CASE("TTL caches agree with the closed forms") { check_acceptance("ttl"); }
TEST_CASE("LRU agrees with Che's approximation") { check_acceptance("lru"); }
TEST_CASE("the metastore's queue agrees with Erlang C") { check_acceptance("queue"); }
TEST_CASE("short reads agree with the closed form") { check_acceptance("short-read"); }
TEST_CASE("one partition per run ends short reads") { check_acceptance("partition-per-run"); }

TEST_CASE("each built-in scenario shows what its comments say") {
  for (const BuiltInScenario& scenario : built_in_scenarios()) {
    INFO(scenario.name);
    ScenarioSource source = load_scenario(scenario.name);
    const Setting claims =
        read_yaml(source_path("tests/acceptance/built-in/" + scenario.name + ".yaml"));
    source.setting.put("expect", *claims.find("expect"));
    check_expectations(source);
  }
}

TEST_CASE("a day of Facebook's jobs gives the counts of an independent replay") {
  if (const auto traces = traces_folder()) {
    const Results results = results_of("replay: " + (*traces / "facebook-2010.csv").string() + R"(
policies:
  ttl-1m: {ttl: 1m}
  ttl-15m: {ttl: 15m}
  lru: {tiers: {schema: {capacity: 100}}}
  lru-ttl: {ttl: 15m, tiers: {schema: {capacity: 100}}})");
    std::vector<double> hits;
    for (const Cell& cell : results.cells) {
      hits.push_back(value_in(cell, Tier::schema, "hits"));
    }
    CHECK(hits == std::vector<double>{3691, 6995, 7130, 6678});
  }
}

TEST_CASE("separate caches under random routing hit at rate x TTL / (nodes + rate x TTL)") {
  const Cell cell = theory_cell("{ttl: 900s}", "cluster: {nodes: 4, routing: random}");
  CHECK(value_in(cell, Tier::schema, "hit_rate") == Approx(9.0 / 13).margin(0.002));
  CHECK(value_in(cell, Tier::schema, "entries_mean") == Approx(900.0 / 13).margin(0.3));
  CHECK(value_in(cell, "backwards_rate") > 0.01);
}

TEST_CASE("routing by table hits as one cache does, and time never goes backwards") {
  const Cell cell = theory_cell("{ttl: 900s}", "cluster: {nodes: 4, routing: by_table}");
  CHECK(value_in(cell, Tier::schema, "hit_rate") == Approx(0.9).margin(0.001));
  CHECK(value_in(cell, "backwards_rate") == 0);
}

TEST_CASE("perfect invalidation shortens an entry's life to the next write") {
  const Cell cell = theory_cell("{ttl: 900s, invalidate_on: perfect}");
  CHECK(value_in(cell, Tier::schema, "hit_rate") == Approx(0.88843).margin(0.001));
  CHECK(value_in(cell, "stale_lookup_rate") == 0);
}

TEST_CASE("refresh-ahead fetches once per refresh interval and rarely blocks") {
  const Cell cell = theory_cell("{ttl: 450s, refresh_after: 150s}");
  CHECK(value_in(cell, "metastore_calls_per_s") == Approx(0.4).margin(0.002));
  CHECK(1 - value_in(cell, Tier::schema, "hit_rate") == Approx(std::exp(-3) / 2.5).margin(0.001));
}

TEST_CASE("a slow load makes delayed hits, or extra calls without coalescing") {
  const Results results = results_of(R"(
warmup: 1m
duration: 1d
tables: {t: {}}
queries: {q: {tables: t, arrival: {poisson: 2/s}}}
writes: {w: {tables: t, schedule: {poisson: 0.05/s}, action: alter_schema}}
metastore: {latency: 1.5s}
policies: {waits: {ttl: 10s}, herd: {ttl: 10s, coalesce: false}})");
  const Cell& waits = results.cells[0];
  const double lookups = value_in(waits, Tier::schema, "lookups");
  CHECK(value_in(waits, Tier::schema, "misses_expired") / lookups == Approx(1.0 / 24).margin(3e-4));
  CHECK(value_in(waits, Tier::schema, "coalesced") / lookups == Approx(0.125).margin(0.002));
  CHECK(value_in(waits, "planning_mean_s") == Approx(0.15625).margin(0.002));
  CHECK(value_in(waits, "staleness_max_s") == Approx(11.4).margin(0.1));
  CHECK(value_in(results.cells[1], Tier::schema, "coalesced") == 0);
  CHECK(value_in(results.cells[1], "metastore_calls_per_s") >
        3 * value_in(waits, "metastore_calls_per_s"));
}

}  // namespace lakesim
