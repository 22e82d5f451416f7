// The simulation and the tuning of a warehouse's log. Most look-ups miss, and half of the rows are
// appends by streaming writers.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cmath>
#include <string>

#include "analysis/tune/tune.h"
#include "experiment/experiment.h"
#include "io/files.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

// A query and a few writes every two seconds. Odd tables have daily partitions.
std::string warehouse_log(std::int64_t queries) {
  constexpr int kTables = 5000;
  constexpr std::int64_t kSecondsInDay = 86'400;
  Random random({});
  std::string log = "time,op,table,partition,query_id\n";
  for (std::int64_t query = 0; query < queries; ++query) {
    const std::int64_t time = 2 * query;
    const std::int64_t today = 60 + time / kSecondsInDay;
    const auto table = static_cast<int>(std::pow(kTables, random.uniform()));  // About Zipf.
    for (int back = 0; back < (table % 2 == 1 ? 5 : 1); ++back) {
      const std::string partition = table % 2 == 1 ? fmt::format("day={}", today - back) : "";
      log += fmt::format("{},read,t{},{},q{}\n", time, table, partition, query);
    }
    for (int write = 0; write < 3; ++write) {
      log +=
          fmt::format("{},append_file,t{},day={},\n", time + 1, 10 * random.below(500) + 1, today);
    }
  }
  return log;
}

ScenarioSource warehouse_scenario(const TemporaryFolder& folder, std::int64_t queries,
                                  const std::string& policy) {
  const std::filesystem::path log = folder.path() / "log.csv";
  write_file(log, warehouse_log(queries));
  return {"replay", parse_yaml(fmt::format("{{replay: '{}', replications: 1, policies: {{p: {}}}}}",
                                           log.string(), policy),
                               "replay.yaml")};
}

// In both suites, the argument is the number of queries.
void replay_warehouse(benchmark::State& state, const std::string& policy) {
  const TemporaryFolder folder;
  const ScenarioSource source = warehouse_scenario(folder, state.range(0), policy);
  const Registries registries;
  Inputs inputs(registries);
  const std::int64_t rows = run_experiment(source, inputs).accounts.front().rows_used;
  for ([[maybe_unused]] auto run : state) {  // `inputs` keeps the log that it has read.
    benchmark::DoNotOptimize(run_experiment(source, inputs));
  }
  state.SetItemsProcessed(state.iterations() * rows);
}

// The search for an engine's settings, once the log has been read.
void tune_warehouse(benchmark::State& state) {
  const TemporaryFolder folder;
  const ScenarioSource source = warehouse_scenario(folder, state.range(0), "{preset: bytehouse}");
  const Registries registries;
  Inputs inputs(registries);
  run_experiment(source, inputs);
  for ([[maybe_unused]] auto run : state) {
    benchmark::DoNotOptimize(tune(source, {.engine = "bytehouse", .is_of_logs = true}, inputs));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

BENCHMARK(tune_warehouse)->Arg(5000)->Arg(200'000)->Unit(benchmark::kMillisecond);

const bool kReplayBenchmarks = [] {
  const auto add = [](const std::string& name, const std::string& policy) {
    benchmark::RegisterBenchmark(("replay_warehouse/" + name).c_str(), replay_warehouse, policy)
        ->Arg(20'000)
        ->Arg(500'000)
        ->Unit(benchmark::kMillisecond);
  };
  add("no_cache", "{enabled: false}");
  add("short_ttl", "{ttl: 1m}");
  return true;
}();

}  // namespace
}  // namespace lakesim
