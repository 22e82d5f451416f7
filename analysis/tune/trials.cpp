#include "analysis/tune/trials.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "io/yaml.h"

namespace lakesim {

std::vector<const Cell*> Trials::measure(std::span<const Setting> scenarios, int replications) {
  struct Run {
    Trial* trial;
    std::shared_ptr<const Variant> variant;
    int replication;
  };
  std::vector<const Cell*> cells;
  std::vector<Run> runs;
  for (const Setting& scenario : scenarios) {
    Trial& trial = trials_[yaml_line(scenario)];
    const auto [cell, is_new] = trial.cells.try_emplace(replications);
    cells.push_back(&cell->second);
    if (is_new) {
      if (trial.pool.size() >= replications) {  // A pool cannot give back its later runs.
        trial.pool = {};
      }
      const auto variant = std::make_shared<const Variant>(scenario, *inputs_);
      for (int replication = trial.pool.size(); replication < replications; ++replication) {
        runs.push_back({&trial, variant, replication});
      }
    }
  }
  // In batches, so that the results waiting to be pooled in order are few.
  const std::size_t batch = 32 * static_cast<std::size_t>(threads_);
  for (std::size_t first = 0; first < runs.size(); first += batch) {
    std::vector<RunResult> results(std::min(batch, runs.size() - first));
    parallel_for(results.size(), threads_, [&](std::size_t i) {
      const Run& run = runs[first + i];
      RunSettings settings = run.variant->model.run(0, first_replication_ + run.replication);
      settings.period = period_;
      // This shows nothing, but lets a program that embeds lakesim stop a long trial.
      settings.on_progress = [&](double /*share*/) { inputs_->progress().report("", 0); };
      results[i] = simulate(settings);
    });
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Run& run = runs[first + i];
      ++search_cost_->runs;
      search_cost_->lookups += std::llround(results[i].total.total().lookups());
      run.trial->pool.add(results[i]);
      if (run.replication + 1 == replications) {
        Cell& cell = run.trial->cells[replications];
        cell = run.trial->pool.estimate(run.variant->model.has_independent_replications());
        cell.timeline.clear();
      }
    }
  }
  return cells;
}

}  // namespace lakesim
