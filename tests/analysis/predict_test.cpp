#include "analysis/predict/predict.h"

#include <cmath>

#include "experiment/experiment.h"
#include "experiment/scenario/sweep.h"
#include "io/yaml.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

// Each table is read every 100 s and overwritten hourly, by a file that is longer half of the time.
constexpr const char* kPredictedScenario = R"(
warmup: 4h
duration: 12h
replications: 2
tables:
  t: {count: 60, format: csv, file_size: {uniform: [4MB, 6MB]}}
queries:
  q: {tables: t, arrival: {poisson: 0.6/s}, read_delay: 120s}
writes:
  w: {tables: t, schedule: {poisson: 1/h}, action: overwrite_in_place}
metastore: {preset: instant}
object_store: {preset: instant}
policies:
  p: {ttl: 900s}
)";

using Assignments = std::vector<std::string>;

ScenarioSource predicted_source(const Assignments& assignments) {
  ScenarioSource source{"test", parse_yaml(kPredictedScenario, "test")};
  for (const std::string& assignment : assignments) {
    apply_assignment(source.setting, assignment);
  }
  return source;
}

PredictedResults predicted_with(const Assignments& assignments) {
  const Registries registries;
  Inputs inputs(registries);
  return predict_scenario(predicted_source(assignments), inputs, 1);
}

double predicted_for_files(const Assignments& assignments, std::string_view metric) {
  return predicted_with(assignments).results.cells[0].tiers[3][metric].value.value();
}

TEST_CASE("a TTL's prediction is its closed form") {
  const Cell cell = predicted_with({}).results.cells[0];
  const Row& files = cell.tiers[3];
  CHECK(*files["hit_rate"].value == Approx(0.9));
  CHECK(*files["stale_lookup_rate"].value == Approx(0.10368).margin(1e-4));
  CHECK(*files["staleness_mean_s"].value == Approx(306.14).epsilon(0.005));
  CHECK(*files["memory_mean_bytes"].value == Approx(60 * 0.9 * 500));
  CHECK(*cell.summary["metastore_calls_per_s"].value == Approx(0.06));
  CHECK(*cell.summary["short_read_rate"].value == Approx(0.13307 / 2).margin(2e-4));
}

TEST_CASE("periodic writes, expiry after access, latency and nodes follow their closed forms") {
  CHECK(predicted_for_files({"writes.w.schedule={every: 1h}"}, "stale_lookup_rate") ==
        Approx(0.9 * 0.125).margin(1e-4));
  const Assignments after_access{"ttl=200s", "expire=after_access"};
  CHECK(predicted_for_files(after_access, "hit_rate") == Approx(1 - std::exp(-2)));
  CHECK(predicted_for_files(after_access, "stale_lookup_rate") == Approx(0.10722).margin(0.002));
  CHECK(predicted_for_files({"cluster={nodes: 4, routing: random}"}, "hit_rate") ==
        Approx(9.0 / 13));
  CHECK(predicted_for_files({"object_store.latency=50s"}, "hit_rate") == Approx(9 / 10.5));
}

TEST_CASE("LRU with a TTL matches the exact series for a fixed idle time") {
  const auto hit_rate = [](const std::string& files) {
    return predicted_for_files(
        {"tables.t.count=2000", "queries.q.arrival.poisson=1/s", "queries.q.popularity={zipf: 0.8}",
         "policies.p={tiers: {files: " + files + "}}"},
        "hit_rate");
  };
  CHECK(hit_rate("{capacity: 200}") == Approx(0.3997).margin(0.001));
  CHECK(hit_rate("{capacity: 200, ttl: 400s, purge: lazy}") == Approx(0.3622).margin(0.001));
  CHECK(hit_rate("{capacity: 200, ttl: 400s}") == Approx(0.3675).margin(0.001));
  CHECK(hit_rate("{capacity: 200, ttl: 3000s}") == Approx(0.3979).margin(0.001));
}

TEST_CASE("predicted rates are within 0.01 of simulated ones") {
  const Assignments partitioned{"tables.t.count=300", "tables.t.partitions=20",
                                "queries.q.popularity={zipf: 0.7}"};
  Assignments assignments = GENERATE(
      Assignments{"queries.q.select={latest: 3}", "capacity=600KiB"},
      Assignments{"queries.q.select={recent: {half_life: 3, count: 2}}", "capacity=900",
                  "purge=lazy"},
      Assignments{"queries.q.select={random: 1}", "expire=after_access", "ttl=3m",
                  "reader.preset=etag_checked"},
      Assignments{"queries.q.select={latest: 2}", "queries.q.arrival.day_night={peak_to_trough: 5}",
                  "cluster.nodes=3", "writes.w.schedule={every: 2h, jitter: 30m}"});
  assignments.insert(assignments.end(), partitioned.begin(), partitioned.end());
  INFO(assignments.front());
  const Registries registries;
  Inputs inputs(registries);
  const Cell cell =
      run_experiment(
          predicted_source(assignments), inputs,
          {.annotate = [](Results& results,
                          std::span<const Model> models) { add_predictions(results, models, 1); }})
          .cells[0];
  const auto agrees = [](const Row& predicted, const Row& simulated, std::string_view metric,
                         double within) {
    INFO(predicted.name << " " << metric);
    REQUIRE(predicted[metric].value);
    CHECK(std::abs(*predicted[metric].value - *simulated[metric].value) <= within);
  };
  for (std::size_t tier = 0; tier < cell.tiers.size(); ++tier) {
    agrees(cell.predicted_tiers[tier], cell.tiers[tier], "hit_rate", 0.01);
    agrees(cell.predicted_tiers[tier], cell.tiers[tier], "stale_lookup_rate", 0.01);
  }
  agrees(*cell.predicted_summary, cell.summary, "short_read_rate", 0.01);
  agrees(*cell.predicted_summary, cell.summary, "failed_rate", 0.01);
  agrees(*cell.predicted_summary, cell.summary, "memory_mean_bytes",
         0.05 * *cell.summary["memory_mean_bytes"].value);
}

TEST_CASE("the pointers and metadata files of Iceberg and Delta agree with simulation") {
  const std::string format = GENERATE("iceberg", "delta");
  const auto [policy, schedule] = GENERATE(table<std::string, std::string>(
      {{"{enabled: false}", "{poisson: 1/10m}"},
       {"{ttl: 5m, tiers: {metadata_files: {enabled: false}}}", "{every: 10m}"},
       {"{enabled: false, tiers: {metadata_files: {enabled: true}}}", "{poisson: 1/10m}"},
       {"{enabled: false, tiers: {metadata_files: {enabled: true, ttl: 8m}}}", "{every: 10m}"},
       {"{ttl: 5m}", "{poisson: 0/h}"}}));
  INFO(format << " " << policy);
  const Registries registries;
  Inputs inputs(registries);
  const ScenarioSource source = predicted_source(
      {"tables.t={count: 10, partitions: 7, history: {merge_manifests_at: 6, checkpoint_every: 5}}",
       "tables.t.table_format=" + format, "duration=2d", "replications=1",
       "queries.q={tables: t, arrival: {poisson: 4/m}, select: {latest: 2}}",
       "writes.w={tables: t, action: append_file, schedule: " + schedule + "}",
       "policies.p=" + policy});
  const Cell predicted = predict_scenario(source, inputs, 1).results.cells[0];
  const Cell simulated = run_experiment(source, inputs).cells[0];
  for (const char* metric : {"metastore_calls_per_s", "list_calls_per_s", "get_calls_per_s"}) {
    INFO(metric);
    REQUIRE(predicted.summary[metric].value);
    CHECK(*predicted.summary[metric].value ==
          Approx(*simulated.summary[metric].value).epsilon(0.05));
  }
  for (const char* metric : {"hit_rate", "stale_lookup_rate", "failed_rate"}) {
    INFO(metric);
    REQUIRE(predicted.summary[metric].value);
    CHECK(*predicted.summary[metric].value ==
          Approx(*simulated.summary[metric].value).margin(0.01));
  }
}

TEST_CASE("a value whose assumption fails is empty, and the assumption is named") {
  struct Case {
    Assignments assignments;
    const char* metric;
    const char* reason;
  };
  const std::vector<Case> cases{
      {{"queries.q.arrival={every: 2s}"}, "hit_rate", "not Poisson"},
      {{"capacity=40", "eviction=sieve"}, "hit_rate", "not lru"},
      {{"tables.t.table_format=iceberg"}, "get_calls_per_s", "follows the table's history"},
      {{"tables.t.table_format=delta", "capacity=1MiB"}, "hit_rate", "compete"},
      {{"tables.t.table_format=delta", "writes.w.action=expire_snapshots"},
       "failed_rate",
       "clean-up"},
      {{"capacity=6"}, "hit_rate", "Che"},
      {{"refresh_after=1m"}, "hit_rate", "refreshed"},
      {{"ttl=10h", "warmup=0s"}, "metastore_calls_per_s", "steady state"},
      {{"ttl=never", "writes.w.schedule.poisson=1/d"}, "stale_lookup_rate", "length of the run"},
      {{"writes.w.action=replace_files"}, "short_read_rate", "deleted"},
      {{"tables.t.partitions=9", "queries.q.select={random: 3}"},
       "metastore_calls_per_s",
       "share a call"},
      {{"metastore={workers: 1, latency: 12s}"}, "hit_rate", "queue"},
      {{"cluster={nodes: 2, routing: by_table}", "queries.q.joins=[{tables: t}]"},
       "hit_rate",
       "routed"},
  };
  for (const auto& [assignments, metric, reason] : cases) {
    INFO(assignments.front());
    const PredictedResults predicted = predicted_with(assignments);
    CHECK_FALSE(predicted.results.cells[0].summary[metric].value);
    std::string reasons;
    for (const Omission& omission : predicted.omissions[0]) {
      reasons += omission.reason + "\n";
    }
    CHECK_THAT(reasons, has(reason));
  }
}

TEST_CASE("an assumption that fails for one tier leaves the others' values") {
  const Cell cell = predicted_with({"tiers.files.ttl_jitter=10%"}).results.cells[0];
  CHECK_FALSE(cell.tiers[3]["hit_rate"].value);
  CHECK(*cell.tiers[0]["hit_rate"].value == Approx(0.9));
}

TEST_CASE("each point of a sweep is predicted") {
  const Results results = predicted_with({"sweep.ttl=[100s, 300s]"}).results;
  REQUIRE(results.cells.size() == 2);
  CHECK(results.cells[1].point == std::vector<std::string>{"300s"});
  CHECK(*results.cells[0].summary["hit_rate"].value == Approx(0.5));
  CHECK(*results.cells[1].summary["hit_rate"].value == Approx(0.75));
}

}  // namespace
}  // namespace lakesim
