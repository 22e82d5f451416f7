// The simulation of a warehouse's log, in rows per second. Most look-ups miss, and half of the rows
// are appends by streaming writers.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cmath>
#include <string>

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

// The argument is the number of queries.
void replay_warehouse(benchmark::State& state, const std::string& policy) {
  const TemporaryFolder folder;
  const std::filesystem::path log = folder.path() / "log.csv";
  write_file(log, warehouse_log(state.range(0)));
  const ScenarioSource source{
      "replay", parse_yaml(fmt::format("{{replay: '{}', replications: 1, policies: {{p: {}}}}}",
                                       log.string(), policy),
                           "replay.yaml")};
  const Registries registries;
  Inputs inputs(registries);
  const std::int64_t rows = run_experiment(source, inputs).accounts.front().rows_used;
  for ([[maybe_unused]] auto run : state) {  // `inputs` keeps the log that it has read.
    benchmark::DoNotOptimize(run_experiment(source, inputs));
  }
  state.SetItemsProcessed(state.iterations() * rows);
}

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
