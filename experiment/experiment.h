// From a scenario to its results.
#pragma once

#include <functional>
#include <span>

#include "experiment/results.h"
#include "experiment/running/executor.h"
#include "experiment/running/lake_runs.h"
#include "experiment/scenario/inputs.h"
#include "experiment/scenario/scenario.h"

namespace lakesim {

struct ExperimentOptions {
  int threads = 1;

  // In place of threads, for the runs of a lake scenario. Optional, like the rest.
  Executor* executor = nullptr;
  QueryWatcher watcher;

  // Called with a lake scenario's results and the model of each sweep point, before `expect`.
  std::function<void(Results&, std::span<const Model>)> annotate;
};

// Throws InputError, before anything is simulated if the mistake can be seen by then.
Results run_experiment(const ScenarioSource& source, Inputs& inputs,
                       const ExperimentOptions& options = {});

}  // namespace lakesim
