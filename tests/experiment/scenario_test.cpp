#include "experiment/engines/engine.h"
#include "experiment/engines/presets.h"
#include "experiment/scenario/sweep.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

const std::string kSmall = R"(duration: 10m
tables: {t: {count: 3, partitions: 2}}
queries: {q: {tables: t, arrival: {poisson: 1/s}}}
)";

std::string error_in(const std::string& rest) {
  return error_of([&] { results_of(kSmall + rest); });
}

Policy policy_from(const std::string& yaml) {
  return read_setting<Policy>(expand_preset(parse_yaml(yaml, "test.yaml")));
}

}  // namespace

TEST_CASE("a mistake in a scenario is reported with its file, line and nearest name") {
  CHECK_THAT(error_in("policies:\n  p:\n    capcity: 5"),
             has("test.yaml:6: unknown key 'capcity'; did you mean 'capacity'?"));
  CHECK_THAT(error_in("policies:\n  p: {tiers: {files: {ttl: 900}}}"),
             has("test.yaml:5: ttl: '900' needs a unit"));
  CHECK_THAT(error_in("policies: {p: {eviction: seive}}"), has("did you mean 'sieve'?"));
  CHECK_THAT(error_in("policies: {p: {preset: trinio}}"), has("did you mean 'trino'?"));
  CHECK_THAT(error_in("policies: {p: {tables: {u: {ttl: 1m}}}}"), has("unknown table group 'u'"));
  CHECK_THAT(error_in("policies: {p: {ttl:5m}}"), has("needs a space after its colon"));
  CHECK_THAT(error_in("policies: {p: {}}\nduration: 1h"),
             has("test.yaml:5: the key 'duration' appears twice"));
  CHECK_THAT(error_in("policies: {p: {}}\n---\nseed: 2"), has("test.yaml:5: a second YAML"));
  CHECK(error_of([] { results_of("# Mine.\n---\n" + kSmall + "policies: {p: {}}\n---\n"); }) ==
        "no error");
  CHECK_THAT(error_in("policies: {p: {eviction: belady}}"), has("key traces only"));
  CHECK_THAT(error_in("policies: {p: {}}\nsweep: {policies.q.ttl: [1m]}"), has("unknown name 'q'"));
  CHECK_THAT(error_in("policies: {p: {}}\nexpect: {metric: hit_rat, min: 0}"), has("'hit_rate'"));
}

TEST_CASE("input past a limit is refused") {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    const std::string last = "*a" + std::to_string(level - 1) + ", ";
    bomb += "a" + std::to_string(level) + ": &a" + std::to_string(level) + " [" + last + last +
            last + last + last + last + "]\n";
  }
  CHECK_THAT(error_of([&] { parse_yaml(bomb, "bomb.yaml"); }), has("past the limit"));
  CHECK_THAT(error_in("policies: {p: {}}\nsweep: {tables.t.count: [1e8]}"),
             has("at most 10,000,000"));
  CHECK_THAT(
      error_in("policies: {p: {}}\nwarmup: 9000d\nsweep: {queries.q.arrival.poisson: [1e6/s]}"),
      has("the limit is"));
}

TEST_CASE("a sweep is a grid whose last path varies fastest") {
  const Results results = results_of(kSmall + R"(
policies: {a: {}, b: {enabled: false}}
sweep: {ttl: [0s, 1h], queries.q.select: [all, {latest: 1}]})");
  REQUIRE(results.cells.size() == 8);
  CHECK(results.cells[2].point == std::vector<std::string>{"0s", "{latest: 1}"});
  CHECK(value_in(results.cells[2], "hits") == 0);
  CHECK(value_in(results.cells[6], "lookups") == 4 * value_in(results.cells[6], "queries"));
  CHECK(value_in(results.cells[6], "hit_rate") > 0.99);
}

TEST_CASE("a resolved scenario keeps a swept preset sweepable") {
  const Results first = results_of(kSmall + R"(
policies: {p: {preset: bytehouse}}
sweep: {metastore.preset: [hive, glue], policies.p.ttl: [1s, 1m]})");
  const Results again = results_of(yaml_document(first.scenario));
  for (std::size_t i = 0; i < 4; ++i) {
    CHECK(value_in(again.cells[i], "planning_mean_s") ==
          value_in(first.cells[i], "planning_mean_s"));
  }
  CHECK(first.scenario.find_path("weights.file") != nullptr);
}

TEST_CASE("an assignment replaces the sweep of its path") {
  Setting scenario = parse_yaml(kSmall + "policies: {p.1: {}}\nsweep: {seed: [1, 2]}", "test.yaml");
  apply_assignment(scenario, "seed=7");
  apply_assignment(scenario, "policies.p.1.tiers.files={ttl: 5m}");
  const Sweep sweep(scenario);
  REQUIRE(sweep.points.size() == 1);
  CHECK(sweep.points[0].scenario.seed == 7);
  CHECK(sweep.points[0].scenario.policies[0].settings_of(Tier::files).rule.freshness.ttl ==
        std::chrono::minutes(5));
}

TEST_CASE("an expectation fails on a miss or an empty value") {
  const Results results = results_of(kSmall + R"(
policies: {p: {}}
expect:
  - {metric: memory_peak_bytes, max: 1MiB}
  - {metric: hit_rate_low, tier: files, max: 50%}
  - {metric: staleness_max_s, max: 1h})");
  CHECK(results.verdicts[0].met);
  CHECK_FALSE(results.verdicts[1].met);
  CHECK_THAT(results.verdicts[2].text, has("test.yaml:9: p: staleness_max_s is empty"));
  CHECK_FALSE(results.verdicts[2].met);
}

TEST_CASE("a preset yields key by key") {
  using namespace std::chrono_literals;
  const auto ttl_of = [](const std::string& yaml, Tier tier) {
    return policy_from(yaml).settings_of(tier).rule.freshness.ttl;
  };
  CHECK(ttl_of("{preset: bytehouse}", Tier::files) == 6h);
  CHECK(ttl_of("{preset: bytehouse, ttl: 1m}", Tier::files) == 1min);
  CHECK(ttl_of("{preset: bytehouse, hive_remote_file_cache_ttl: 600}", Tier::files) == 10min);
  CHECK(ttl_of("{preset: bytehouse, tiers: {files: {ttl: 1m}}}", Tier::partitions) == 6h);
  CHECK_FALSE(policy_from("{preset: trino}").settings_of(Tier::schema).rule.enabled);
  CHECK(policy_from("{preset: trino, ttl: 5m}").settings_of(Tier::schema).rule.enabled);
  CHECK_FALSE(policy_from("{preset: spark, ttl: 5m}").settings_of(Tier::partitions).rule.enabled);
  for (const std::string& name : engine_names()) {
    CHECK(error_in("policies: {p: {preset: " + name + ", capacity: 1MiB}}") == "no error");
  }
}

TEST_CASE("a preset heeds a group's TTL and the scenario's reader keys") {
  const Cell woken = replay_of("0,read,t;0,read,u;1,read,t;1,read,u;",
                               "{preset: trino, tables: {t: {ttl: 1h}}}", "tables: {t: {}}");
  CHECK(value_in(woken.tables[0], "hits") == 2);
  CHECK(value_in(woken.tables[1], "hits") == 0);
  const Cell lenient = replay_of("0,read,t;1,replace_files,t;2,read,t;", "{preset: spark}",
                                 "reader: {ignore_missing_files: true}");
  CHECK(value_in(lenient, "short_read_rate") == 0.5);
}

TEST_CASE("names that may be misread are pointed out") {
  const auto warnings_for = [](const std::string& rows, const std::string& rest = "") {
    const Scratch scratch;
    scratch.write("catalog.csv", "table,num_partitions\norders,3\n");
    scratch.write("log.csv", "time,op,table\n" + rows);
    const auto scenario = scratch.write("s.yaml", "replay: log.csv\npolicies: {p: {}}\n" + rest);
    return yaml_line(write_setting(results_of(load_scenario(scenario.string())).warnings));
  };
  CHECK_THAT(warnings_for("0,read,dw.orders\n", "tables: {orders: {}}"), has("none of the log's"));
  CHECK_THAT(warnings_for("0,read,dw.orders\n", "catalog: catalog.csv"),
             has("has 0 of the log's 1"));
}

TEST_CASE("a setting that can have no effect is pointed out") {
  const auto warning_for = [](const std::string& rest) {
    const Results results = results_of(kSmall + "warmup: 1m\n" + rest);
    REQUIRE(results.warnings.size() == 1);
    return results.warnings.front();
  };
  CHECK_THAT(warning_for("policies: {p: {refresh_idle: 1m}}"), has("without refresh_every"));
  CHECK_THAT(warning_for("policies: {p: {events: {lag: 1m}}}"), has("without invalidate_on"));
  CHECK_THAT(warning_for("policies: {p: {ttl_jitter: 5%}}"), has("without a ttl"));
  CHECK_THAT(warning_for("policies: {p: {}}\nsweep: {tables.t.row_size: [1B, 2B]}"),
             has("changed no result"));
}

TEST_CASE("a run that is too short for its TTLs or writes says so") {
  const Results results = results_of(kSmall + R"(
writes: {w: {tables: t, schedule: {every: 1d}, action: append_file}}
policies: {p: {ttl: 1h}})");
  REQUIRE(results.warnings.size() == 2);
  CHECK_THAT(results.warnings[0], has("too short for the writes of 'w'"));
  CHECK_THAT(results.warnings[1], has("Set warmup to 1h"));
}

}  // namespace lakesim
