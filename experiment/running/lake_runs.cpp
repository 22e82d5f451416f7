#include "experiment/running/lake_runs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "experiment/statistics/pool.h"

namespace lakesim {
namespace {

// Sums the progress of jobs that run at once.
class JobProgress {
 public:
  JobProgress(const Progress& progress, std::size_t jobs) : progress_(&progress), jobs_(jobs) {}

  void update(const Job& job, double share) {
    const std::scoped_lock lock(mutex_);
    done_ += share - std::exchange(running_[job], share);
    if (share >= 1) {
      running_.erase(job);
    }
    progress_->report("Simulating", done_ / static_cast<double>(jobs_));
  }

 private:
  const Progress* progress_;
  std::size_t jobs_;
  std::mutex mutex_;
  std::map<Job, double> running_;
  double done_ = 0;
};

// Combines each cell's runs in the order of their replications, whatever order they finish in.
class CellCollector {
 public:
  explicit CellCollector(std::span<const Model> models)
      : models_(models),
        policies_(models.front().caches.size()),
        cells_(models.size() * policies_),
        pools_(cells_.size()) {
    for (const Model& model : models) {
      wanted_.push_back(static_cast<int>(*model.scenario->replications));
    }
  }

  std::vector<Job> missing_jobs() const {
    std::vector<Job> jobs;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      for (int run = cells_[cell].replications; run < wanted_[cell / policies_]; ++run) {
        jobs.push_back({cell / policies_, cell % policies_, run});
      }
    }
    return jobs;
  }

  void take(const Job& job, RunResult result) {
    early_.emplace(job, std::move(result));
    const Model& model = models_[job.point];
    const std::size_t cell = job.point * policies_ + job.policy;
    ReplicationPool& pool = pools_[cell];
    while (const auto next = early_.extract({job.point, job.policy, pool.size()})) {
      pool.add(next.mapped());
    }
    if (pool.size() == wanted_[job.point]) {
      cells_[cell] = pool.estimate(model.has_independent_replications());
      if (!model.scenario->precision) {
        pool = {};
      }
    }
  }

  // A point's policies all get the same number of replications, so that they stay paired.
  void ask_for_precision() {
    for (std::size_t point = 0; point < models_.size(); ++point) {
      const Scenario& scenario = *models_[point].scenario;
      double worst = 0;
      for (std::size_t policy = 0; policy < policies_ && scenario.precision; ++policy) {
        worst =
            std::max(worst, imprecision(cells_[point * policies_ + policy], *scenario.precision));
      }
      if (const double runs = wanted_[point]; worst > 1) {
        // An interval narrows with the square root of the number of runs. A few runs estimate its
        // width only roughly, so the number grows at most threefold in one step.
        const double enough = std::clamp(std::ceil(runs * worst * worst), runs + 2, 3 * runs);
        wanted_[point] = static_cast<int>(
            std::max(runs, std::min(enough, static_cast<double>(scenario.max_replications))));
      }
    }
  }

  std::vector<Cell> take_cells() { return std::move(cells_); }

 private:
  std::span<const Model> models_;
  std::size_t policies_;
  std::vector<Cell> cells_;
  std::vector<ReplicationPool> pools_;
  std::vector<int> wanted_;  // Replications, by point.
  std::map<Job, RunResult> early_;
};

}  // namespace

double imprecision(const Cell& cell, Share precision) {
  constexpr double kSmallestRate = 0.01;
  double worst = 0;
  for (std::size_t i = 0; i < metrics().size(); ++i) {
    const Estimate& estimate = cell.summary.estimates[i];
    const bool is_rate = metrics()[i].unit == Metric::Unit::fraction;
    const bool counts = is_rate || metrics()[i].unit == Metric::Unit::per_second ||
                        metrics()[i].name == "planning_mean_s";
    if (counts && estimate.interval && (is_rate || *estimate.value > 0)) {
      const double margin = std::max(estimate.interval->high - *estimate.value,
                                     *estimate.value - estimate.interval->low);
      const double size = is_rate ? std::max(*estimate.value, kSmallestRate) : *estimate.value;
      worst = std::max(worst, margin / (size * precision.fraction));
    }
  }
  return worst;
}

std::vector<Cell> run_models(std::span<const Model> models, Executor& executor, int threads,
                             const Progress& progress, const QueryWatcher& watcher) {
  CellCollector collector(models);
  for (auto jobs = collector.missing_jobs(); !jobs.empty(); jobs = collector.missing_jobs()) {
    JobProgress round(progress, jobs.size());
    std::vector<char> ran_here(jobs.size());
    const auto compute = [&](const Job& job) {
      ran_here[std::ranges::lower_bound(jobs, job) - jobs.begin()] = 1;
      RunSettings run = models[job.point].run(job.policy, job.replication);
      run.on_progress = [&](double share) { round.update(job, share); };
      run.on_query = watcher ? watcher(job) : nullptr;
      run.has_spare_thread = 2 * std::ssize(jobs) <= threads;
      return simulate(run);
    };
    executor.execute(jobs, compute, [&](const Job& job, RunResult result) {
      round.update(job, 1);
      collector.take(job, std::move(result));
    });
    // A run that was loaded from a file, or computed on another rank, has not called its watcher.
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (ran_here[i] == 0 && watcher && watcher(jobs[i])) {
        compute(jobs[i]);
      }
    }
    collector.ask_for_precision();
  }
  return collector.take_cells();
}

}  // namespace lakesim
