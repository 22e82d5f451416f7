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

// Returns the callback for each query of a job, or an empty function. It is called on the job's
// thread.
using QueryWatcher = std::function<std::function<void(const QueryReport&)>(const Job&)>;

// One cell for each model and policy, in that order, without its labels. `watcher` may be empty.
// `threads` is how many this process may use.
std::vector<Cell> run_models(std::span<const Model> models, Executor& executor, int threads,
                             const Progress& progress, const QueryWatcher& watcher = {});

// The factor by which the cell's widest confidence interval exceeds `precision`. It is at most 1 if
// all are narrow enough.
double imprecision(const Cell& cell, Share precision);

}  // namespace lakesim
