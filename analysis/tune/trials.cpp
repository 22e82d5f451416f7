#include "analysis/tune/trials.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

// A period that starts after the scenario's warm-up needs only the queries of one warm-up before
// it, unless the caches remember for longer.
Time first_needed_query(const Model& model, const Period& period, bool measures_memory) {
  const Duration warmup = model.period.start;
  bool remembers = false;
  model.caches.front().for_each_rule([&](const CachePlan::PlacedRule& each) {
    const Freshness& freshness = each.rule->freshness;
    const bool is_kept_alive = freshness.expire == Expire::after_access || freshness.adaptive_ttl ||
                               each.rule->refresh_every != kNever;
    remembers |= each.rule->enabled && (freshness.ttl > warmup || is_kept_alive ||
                                        (measures_memory && freshness.purge == Purge::lazy));
  });
  return remembers ? Time() : std::max(Time(), period.start - warmup);
}

}  // namespace

std::optional<HarmKind> harm_of(const Target& target) {
  switch (formulas()[target.metric].risk.value_or(Risk::stale_lookup)) {
    case Risk::stale:
      return HarmKind::stale;
    case Risk::short_read:
      return HarmKind::short_read;
    case Risk::mixed:
      return HarmKind::mixed;
    case Risk::failed:
      return HarmKind::failed;
    case Risk::wrong:
      return HarmKind::any;
    case Risk::unacceptable:
      return HarmKind::unacceptable;
    default:
      return std::nullopt;
  }
}

Ledger::Part part_of(const Target& target, const Cell& cell) {
  const auto position_in = [&](const std::vector<Row>& rows) -> std::optional<std::uint32_t> {
    const auto row =
        std::ranges::find(rows, &target.row_in(cell), [](const Row& each) { return &each; });
    return row != rows.end() ? std::optional<std::uint32_t>(row - rows.begin()) : std::nullopt;
  };
  return {position_in(cell.tables), position_in(cell.streams)};
}

std::vector<const Measurement*> Trials::measure(std::span<const TrialCase> cases,
                                                int replications) {
  struct Run {
    Trial* trial;
    const TrialCase* tried;
    std::shared_ptr<const Variant> variant;
    int replication;
  };
  std::vector<const Measurement*> measurements;
  std::vector<Run> runs;
  for (const TrialCase& tried : cases) {
    Trial& trial = trials_[{tried.scenario.identity(), tried.moves_instead_of_overwriting}];
    const auto [measurement, is_new] = trial.measurements.try_emplace(replications);
    measurements.push_back(&measurement->second);
    if (is_new) {
      if (trial.pool.size() >= replications) {  // A pool cannot give back its later runs.
        trial.pool = {};
        trial.ledger = {};
      }
      const auto variant = std::make_shared<const Variant>(tried.scenario, *shared_.inputs);
      for (int replication = trial.pool.size(); replication < replications; ++replication) {
        runs.push_back({&trial, &tried, variant, replication});
      }
    }
  }
  // In batches, so that the results waiting to be pooled in order are few.
  const std::size_t batch = 32 * static_cast<std::size_t>(shared_.threads);
  for (std::size_t first = 0; first < runs.size(); first += batch) {
    std::vector<RunResult> results(std::min(batch, runs.size() - first));
    std::vector<Ledger> ledgers(results.size());
    parallel_for(results.size(), shared_.threads, [&](std::size_t i) {
      const Run& run = runs[first + i];
      const Model& model = run.variant->model;
      LedgerKeeper keeper(model, *shared_.changes);
      RunSettings settings = model.run(0, first_replication_ + run.replication);
      settings.period = period_;
      // This shows nothing, but lets a program that embeds lakesim stop a long trial.
      settings.on_progress = [&](double /*share*/) { shared_.inputs->progress().report("", 0); };
      settings.observer = &keeper;
      settings.has_spare_thread = 2 * std::ssize(results) <= shared_.threads;
      settings.moves_instead_of_overwriting = run.tried->moves_instead_of_overwriting;
      if (!model.has_independent_replications()) {
        settings.first_query_at = first_needed_query(model, period_, run.tried->measures_memory);
      }
      results[i] = simulate(settings);
      ledgers[i] = keeper.take();
    });
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Run& run = runs[first + i];
      ++shared_.cost->runs;
      shared_.cost->lookups += std::llround(results[i].total.total().lookups());
      run.trial->pool.add(results[i]);
      run.trial->ledger += ledgers[i];
      if (run.replication + 1 == replications) {
        Measurement& measurement = run.trial->measurements[replications];
        measurement = {run.trial->pool.estimate(run.variant->model.has_independent_replications()),
                       run.trial->ledger};
        measurement.timeline.clear();
      }
    }
  }
  return measurements;
}

}  // namespace lakesim
