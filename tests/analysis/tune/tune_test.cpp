#include "analysis/tune/tune.h"

#include <cmath>

#include "experiment/scenario/sweep.h"
#include "io/yaml.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

// Each table is read every 300 s, and its schema changes hourly.
constexpr const char* kTunedScenario = R"(
warmup: 2h
duration: 12h
tables:
  t: {count: 10, format: csv, file_size: {uniform: [4MB, 6MB]}}
queries:
  q: {tables: t, arrival: {poisson: 2/m}}
writes:
  w: {tables: t, schedule: {poisson: 1/h}, action: alter_schema}
metastore: {preset: instant}
object_store: {preset: instant}
policies:
  p: {ttl: 1m}
)";

TuneRequest minimizing(const std::string& metric, const std::vector<std::string>& bounds,
                       std::vector<std::string> only = {}) {
  TuneRequest request{.goal = {Target::parse(metric)}, .only = std::move(only)};
  for (const std::string& bound : bounds) {
    request.goal.bounds.push_back(Bound::parse(bound));
  }
  return request;
}

Tuning tuned(const TuneRequest& request, const std::vector<std::string>& assignments = {}) {
  ScenarioSource source{"test", parse_yaml(kTunedScenario, "test")};
  for (const std::string& assignment : assignments) {
    apply_assignment(source.setting, assignment);
  }
  const Registries registries;
  Inputs inputs(registries);
  return tune(source, request, inputs);
}

const Level& winning_level(const Tuning& tuning, std::size_t parameter = 0) {
  return tuning.parameters[parameter].levels[tuning.winner[parameter]];
}

const std::vector<std::string> kOverwrites{"writes.w.action=overwrite_in_place",
                                           "queries.q.read_delay=1m", "duration=4h"};

TEST_CASE("an engine's settings are searched for the table formats that the workload has") {
  const auto tuned_for = [](const std::string& engine, const std::string& format) {
    TuneRequest request = minimizing("requests_per_s", {"stale_query_rate<=0.02"});
    request.engine = engine;
    return tuned(request, {"tables.t.table_format=" + format, "tables.t.count=2", "duration=1h",
                           "warmup=10m", "queries.q.arrival.poisson=30/h",
                           "writes.w.action=append_file", "policies.p={preset: " + engine + "}"});
  };
  const Tuning delta = tuned_for("trino", "delta");
  CHECK_THAT(delta.engine_settings, has("delta.metadata.cache-ttl=") && !has("file-status"));
  CHECK(delta.winner_cell.summary["requests_per_s"].value <
        delta.start_cell.summary["requests_per_s"].value);

  const Tuning iceberg = tuned_for("trino", "iceberg");
  CHECK(iceberg.succeeded);
  CHECK_THAT(iceberg.engine_settings, has("Nothing to set") && !has("="));
}

TEST_CASE("a bound can name a stream, whose own freshness then limits the TTL") {
  const auto load_under = [](const std::string& bound) {
    const Tuning tuning =
        tuned(minimizing("metastore_calls_per_s", {bound}, {"ttl"}),
              {"tables.t.fresh_within=1d", "duration=4h",
               "queries.t={tables: t, arrival: {poisson: 1/m}, fresh_within: 0s}"});
    return *tuning.winner_cell.summary["metastore_calls_per_s"].value;
  };
  CHECK(load_under("stream:t:acceptable_rate>=90%") > 2 * load_under("q:acceptable_rate>=90%"));
  CHECK_THAT(error_of([&] { load_under("stream:x:acceptable_rate>=90%"); }), has("'x'"));
}

TEST_CASE("tuning one tier comes within 5% of the closed-form optimum") {
  const auto calls = [](double ttl) { return 10 / (300 + ttl); };
  const auto stale = [](double ttl) {
    return ttl / (300 + ttl) * (1 + std::expm1(-ttl / 3600) * 3600 / ttl);
  };
  double best = 1;
  while (stale(best + 1) <= 0.1) {
    ++best;
  }
  const Tuning tuning =
      tuned(minimizing("metastore_calls_per_s", {"stale_query_rate<=10%"}, {"schema.ttl"}));
  REQUIRE(tuning.succeeded);
  CHECK(calls(winning_level(tuning).amount) <= 1.05 * calls(best));
  CHECK(stale(winning_level(tuning).amount) <= 0.1);
  CHECK(tuning.verdicts[0].worst == tuning.winner_cell.summary["stale_query_rate"].interval->high);
  CHECK(read_scenario(tuning.scenario).policies[0].settings_of(Tier::schema).rule.freshness.ttl ==
        from_seconds(winning_level(tuning).amount));
}

TEST_CASE("short reads get worse only if the user bounds them") {
  const Tuning guarded =
      tuned(minimizing("list_calls_per_s", {"stale_query_rate<=1%"}, {"files.ttl"}), kOverwrites);
  CHECK(winning_level(guarded).amount < 70);
  const Tuning freed =
      tuned(minimizing("list_calls_per_s", {"short_read_rate<=10%"}, {"files.ttl"}), kOverwrites);
  CHECK(freed.succeeded);
  CHECK(winning_level(freed).amount > 600);
}

TEST_CASE("a bound on one group's short reads leaves the other groups guarded") {
  const std::vector<Bound> guards = guards_for(
      minimizing("hit_rate", {"a:short_read_rate<=1%", "failed_rate<=0"}).goal, {"a", "b"});
  REQUIRE(guards.size() == 2);
  CHECK(guards[0].target.name() == "b:short_read_rate");
  CHECK(guards[1].target.name() == "mixed_read_rate");
}

TEST_CASE("a bound that no TTL meets is named, with the race that causes it") {
  const Tuning tuning =
      tuned(minimizing("list_calls_per_s", {"short_read_rate<=0.1%"}, {"files.ttl"}), kOverwrites);
  CHECK_FALSE(tuning.succeeded);
  CHECK_FALSE(tuning.verdicts[0].holds);
  CHECK_THAT(tuning.advice.at(0), has("No TTL removes the race in `read_delay`"));
}

TEST_CASE("a path that the user names is searched") {
  TuneRequest request = minimizing("short_read_rate", {}, {"none"});
  request.vary = {"queries.q.read_delay=10s..5m", "enabled=true,false"};
  const Tuning tuning = tuned(request, kOverwrites);
  CHECK(winning_level(tuning, 0).amount < 15);
  CHECK(winning_level(tuning, 1).label == "false");
}

TEST_CASE("each group can have its own TTL, and the result is the same on any number of threads") {
  const std::vector<std::string> two_groups{"tables.u={count: 10, fresh_within: 1h}",
                                            "queries.q.tables=[t, u]", "writes.w.tables=[t, u]",
                                            "duration=2h"};
  TuneRequest request =
      minimizing("metastore_calls_per_s", {"t:acceptable_rate>=0.97", "u:acceptable_rate>=0.97"},
                 {"schema.ttl"});
  request.per_group = true;
  const Tuning alone = tuned(request, two_groups);
  REQUIRE(alone.succeeded);
  CHECK(winning_level(alone, 0).amount < 900);
  CHECK(winning_level(alone, 1).amount >= 3600);
  request.threads = 3;
  const Tuning together = tuned(request, two_groups);
  CHECK(together.winner == alone.winner);
  CHECK(together.search_cost.lookups == alone.search_cost.lookups);
  CHECK(together.winner_cell.summary["hit_rate"].value ==
        alone.winner_cell.summary["hit_rate"].value);
}

TEST_CASE("a TTL for each group is never worse than one for all") {
  const std::vector<std::string> rare_writes{"tables.u={count: 10}", "queries.q.tables=[t, u]",
                                             "writes.w.tables=[t, u]",
                                             "writes.w.schedule.poisson=2/d", "duration=2h"};
  TuneRequest request =
      minimizing("metastore_calls_per_s", {"acceptable_rate>=0.97"}, {"schema.ttl"});
  const Tuning shared = tuned(request, rare_writes);
  request.per_group = true;
  const Tuning apart = tuned(request, rare_writes);
  REQUIRE(apart.succeeded);
  CHECK(*apart.winner_cell.summary["metastore_calls_per_s"].value <=
        *shared.winner_cell.summary["metastore_calls_per_s"].value);
}

TEST_CASE("a start with the cache off finds as good an answer as any other") {
  const auto calls_from = [](const std::string& start) {
    const Tuning tuning =
        tuned(minimizing("metastore_calls_per_s", {"acceptable_rate>=0.9"}, {"schema.ttl"}),
              {"policies.p=" + start, "duration=4h"});
    return *tuning.winner_cell.summary["metastore_calls_per_s"].value;
  };
  CHECK(calls_from("{enabled: false}") == Approx(calls_from("{ttl: 15m}")).epsilon(0.03));
}

TEST_CASE("a bound on memory brings the capacity into the search") {
  const Tuning tuning = tuned(minimizing("metastore_calls_per_s", {"memory_peak_bytes<=20KiB"}),
                              {"writes={}", "ttl=never", "duration=1h"});
  REQUIRE(tuning.succeeded);
  REQUIRE(tuning.parameters.size() == 1);
  CHECK(winning_level(tuning).label == "20KiB");
}

TEST_CASE("what the workload cannot judge is refused") {
  const auto refusal = [](const TuneRequest& request, const std::vector<std::string>& assignments) {
    return error_of([&] { tuned(request, assignments); });
  };
  CHECK_THAT(refusal(minimizing("hit_rate", {}, {"partitions"}), {}),
             has("no query looks up partitions"));
  CHECK_THAT(refusal(minimizing("metastore_calls_per_s", {}), {"writes={}"}), has("no writes"));
  CHECK_THAT(refusal(minimizing("hit_rate", {"acceptable_rate>=0.9"}), {"writes={}"}),
             has("no writes"));
  CHECK_THAT(refusal(minimizing("x:hit_rate", {}), {}), has("'x'"));
  CHECK_THAT(refusal(minimizing("hit_rate", {}), {"sweep.ttl=[1m, 2m]"}), has("not a sweep"));
  CHECK_THAT(error_of([] { Bound::parse("acceptable_rate>=99"); }), has("0.99 or 99%"));
  CHECK_THAT(error_of([] { Bound::parse("acceptable_rate"); }), has("in quotes"));
}

TEST_CASE("a replay is confirmed on a part of the log that the search did not see") {
  const Registries registries;
  Inputs inputs(registries);
  TuneRequest request = minimizing("metastore_calls_per_s", {"acceptable_rate>=0.95"});
  request.policy = "today";
  request.engine = "bytehouse";
  const Tuning tuning = tune(
      load_scenario(source_path("examples/tutorial/warehouse.yaml").string()), request, inputs);
  REQUIRE(tuning.succeeded);
  CHECK(tuning.winner_cell.period.start == tuning.search_period.end());
  CHECK(tuning.winner_cell.summary["queries"].value > 1000);
  // One TTL everywhere needs more calls than the start does.
  CHECK(*tuning.winner_cell.summary["metastore_calls_per_s"].value <
        0.5 * *tuning.start_cell.summary["metastore_calls_per_s"].value);
  CHECK_THAT(tuning.engine_settings,
             has("<hive_schema_cache_ttl>" +
                 std::to_string(std::llround(winning_level(tuning).amount)) + "<"));
}

TEST_CASE("an engine's one setting gives all its tiers one value") {
  TuneRequest request =
      minimizing("metastore_calls_per_s", {"acceptable_rate>=0.9"}, {"schema.ttl"});
  request.engine = "trino";
  const Tuning tuning = tuned(request, {"duration=1h"});
  const Policy policy = read_scenario(tuning.scenario).policies[0];
  CHECK(policy.preset->name == "trino");
  CHECK(winning_level(tuning).amount > 60);
  for (const Tier tier : {Tier::schema, Tier::partition_names, Tier::partitions}) {
    CHECK(policy.settings_of(tier).rule.freshness.ttl ==
          from_seconds(winning_level(tuning).amount));
  }
}

}  // namespace
}  // namespace lakesim
