// Runs every policy of every sweep point of a lake scenario, for as many replications as it asks.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/progress.h"
#include "experiment/results.h"
#include "experiment/running/executor.h"
#include "experiment/running/model.h"

namespace lakesim {

// Gives the function, if any, that is told of each query of a job. Called from the job's thread.
using QueryWatcher = std::function<std::function<void(const QueryReport&)>(const Job&)>;

// One cell for each model and policy, in that order, without its labels. `watcher` may be empty.
std::vector<Cell> run_models(std::span<const Model> models, Executor& executor,
                             const Progress& progress, const QueryWatcher& watcher = {});

// By what factor the cell's widest interval is too wide for `precision`; at most 1 if none is.
double imprecision(const Cell& cell, Share precision);

}  // namespace lakesim
