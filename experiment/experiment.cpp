#include "experiment/experiment.h"

#include <algorithm>

#include "experiment/caveats.h"
#include "experiment/cell_setup.h"
#include "experiment/engines/engine_config.h"
#include "experiment/running/key_runs.h"
#include "experiment/scenario/sweep.h"
#include "experiment/statistics/intervals.h"

namespace lakesim {
namespace {

// Takes the cells of every point and policy, in that order.
void label_cells(Results& results, const Sweep& sweep, std::vector<Cell> cells) {
  const std::size_t policies = results.policies.size();
  const auto baseline =
      std::ranges::find(results.policies, results.baseline) - results.policies.begin();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    Cell& cell = cells[i];
    const Cell& other = cells[i / policies * policies + baseline];
    cell.policy = results.policies[i % policies];
    cell.point = sweep.points[i / policies].labels;
    for (std::size_t metric = 0; metric < metrics().size() && &cell != &other; ++metric) {
      if (auto difference =
              paired_difference(cell.summary.estimates[metric], other.summary.estimates[metric])) {
        difference->metric = metrics()[metric].name;
        cell.differences.push_back(*difference);
      }
    }
  }
  results.cells = std::move(cells);
}

void run_lake(Results& results, const Sweep& sweep, Inputs& inputs,
              const ExperimentOptions& options) {
  std::vector<Model> models;
  models.reserve(sweep.points.size());
  for (const Sweep::Point& point : sweep.points) {
    models.emplace_back(point.scenario, inputs);
  }
  ThreadExecutor threads(options.threads);
  label_cells(results, sweep,
              run_models(models, options.executor != nullptr ? *options.executor : threads,
                         options.threads, inputs.progress(), options.watcher));
  add_cell_setups(results, models);
  add_caveats(results, models);
  if (options.annotate) {
    options.annotate(results, models);
  }
}

}  // namespace

Results run_experiment(const ScenarioSource& source, Inputs& inputs,
                       const ExperimentOptions& options) {
  Setting setting = source.setting;
  embed_engine_configs(setting);
  const Sweep sweep(setting);
  const Scenario& first = sweep.points.front().scenario;
  Results results{.name = source.name,
                  .scenario = resolved_scenario(setting),
                  .axes = sweep.axes,
                  .policies = first.policy_names(),
                  .baseline = first.baseline ? first.baseline->name : first.policies.front().name};
  if (replays_keys(first.replay, inputs)) {
    label_cells(results, sweep, run_key_traces(sweep, inputs, options.threads, results));
  } else {
    run_lake(results, sweep, inputs, options);
  }
  for (const Expectation& expectation : first.expect) {
    std::ranges::move(expectation.judge(results), std::back_inserter(results.verdicts));
  }
  return results;
}

}  // namespace lakesim
