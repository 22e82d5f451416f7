// Whole scenarios, from the parsed file to the estimates, in look-ups per second.
#include <benchmark/benchmark.h>

#include "experiment/experiment.h"
#include "experiment/scenario/sweep.h"

namespace lakesim {
namespace {

// The argument is the duration in minutes. A change, if there is one, is made as `--set` would.
void run_scenario(benchmark::State& state, const std::string& file, const std::string& change) {
  ScenarioSource source = load_scenario(LAKESIM_SOURCE_DIR "/bench/scenarios/" + file + ".yaml");
  apply_assignment(source.setting, "duration=" + std::to_string(state.range(0)) + "m");
  if (!change.empty()) {
    apply_assignment(source.setting, change);
  }
  const Registries registries;
  double lookups = 0;
  for ([[maybe_unused]] auto run : state) {
    Inputs inputs(registries);
    lookups += *run_experiment(source, inputs).cells.front().summary["lookups"].value;
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(lookups));
}

const bool kScenarioBenchmarks = [] {
  const auto add = [](const std::string& name, const std::string& file, const std::string& change) {
    benchmark::RegisterBenchmark(("scenario/" + name).c_str(), run_scenario, file, change)
        ->Arg(30)
        ->Arg(1440)
        ->Unit(benchmark::kMillisecond);
  };
  add("warehouse", "warehouse", "");
  add("warehouse_no_cache", "warehouse", "enabled=false");
  add("warehouse_thrashing", "warehouse", "capacity=8MiB");
  add("iceberg", "snapshots", "");
  add("delta", "snapshots", "tables.facts.table_format=delta");
  add("large", "large", "");
  add("many_files", "many-files", "");
  add("cold_catalog", "cold-catalog", "");
  add("cold_catalog_evicting", "cold-catalog", "capacity=32MiB");
  return true;
}();

}  // namespace
}  // namespace lakesim
