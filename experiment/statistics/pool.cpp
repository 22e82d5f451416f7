#include "experiment/statistics/pool.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "experiment/statistics/intervals.h"
#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

// With this many incidents of equal weight, batches differ enough to show their own spread.
constexpr double kIncidentsForBatches = 30;

// The parts of a scope's total whose differences show its error.
struct Batches {
  std::vector<Tally> tallies;
  double copies = 1;  // Replications that had the same queries.
};

std::vector<const Scope*> scopes_of(const RunResult& run) {
  std::vector<const Scope*> scopes{&run.total};
  for (const auto* list : {&run.tiers, &run.groups, &run.streams}) {
    for (const Scope& scope : *list) {
      scopes.push_back(&scope);
    }
  }
  return scopes;
}

std::optional<double> value_of(const Formula& formula, const Scope& scope, const Tally& total) {
  if (formula.of_scope != nullptr) {
    return formula.of_scope(scope);
  }
  const double per = formula.per != nullptr ? formula.per(total) : 1;
  return per > 0 ? std::optional(formula.sum(total) / per) : std::nullopt;
}

// Widens a rate's interval to take in `rare`, an interval for a count out of `all`.
void widen(Interval& interval, Interval rare, double all, bool counts_the_others) {
  interval.low = std::min(interval.low, counts_the_others ? 1 - rare.high / all : rare.low / all);
  interval.high = std::max(interval.high, counts_the_others ? 1 - rare.low / all : rare.high / all);
}

// Replications that all meet the same writes hold no more evidence than one of them does.
Clusters as_one_replication(Clusters clusters, double replications) {
  for (double* sum : {&clusters.incidents, &clusters.sum_of_squares, &clusters.writes,
                      &clusters.scheduled_writes, &clusters.exposure}) {
    *sum /= replications;
  }
  return clusters;
}

// Batches that hold few events, or none, understate their own spread. `copies` is how often the
// same queries were run.
void allow_for_rarity(Estimate& estimate, const Formula& formula, const Scope& scope,
                      const Tally& total, double copies) {
  if (formula.risk && !scope.risks[*formula.risk].logged) {
    copies = 1;
  }
  const double all = formula.per(total) / copies;
  const double counted = formula.sum(total) / copies;
  if (!formula.risk) {
    const double rarer = std::min(counted, all - counted);
    if (rarer < Estimate::kEnoughIncidents && total[Count::bypassed] < total.lookups()) {
      widen(*estimate.interval, count_interval(rarer), all, rarer < counted);
    }
    return;
  }
  const Clusters clusters = as_one_replication(scope.risks[*formula.risk], copies);
  const double wrong = formula.counts_the_others ? all - counted : counted;
  if (!clusters.possible && wrong == 0) {
    return;
  }
  estimate.incidents = clusters.incidents;
  if (wrong == 0 ||
      (wrong < all / 2 && wrong * wrong < kIncidentsForBatches * clusters.sum_of_squares)) {
    // A rate that rests on few incidents is skewed. Its lower end is therefore taken on a log
    // scale, which keeps it above zero once an incident has been seen.
    const double rate = wrong / all;
    const double reach = estimate.interval->high - *estimate.value;
    const double least = wrong > 0 ? rate * std::exp(-reach / rate) : 0;
    (formula.counts_the_others ? estimate.interval->high : estimate.interval->low) =
        formula.counts_the_others ? std::max(1 - least, *estimate.value) : least;
    widen(*estimate.interval, cluster_interval(wrong, all, clusters), all,
          formula.counts_the_others);
  }
}

void add_interval(Estimate& estimate, const Metric& metric, const Formula& formula,
                  const Scope& scope, const Tally& total, const Batches& batches) {
  const bool is_share = metric.unit == Metric::Unit::fraction;
  const auto filled = std::ranges::count_if(
      batches.tallies, [&](const Tally& batch) { return formula.per(batch) > 0; });
  if (filled < 2) {
    estimate.interval = is_share ? std::optional(Interval{0, 1}) : std::nullopt;
    return;
  }
  estimate.residuals.reserve(batches.tallies.size());
  for (const Tally& batch : batches.tallies) {
    estimate.residuals.push_back((formula.sum(batch) - *estimate.value * formula.per(batch)) /
                                 formula.per(total));
  }
  estimate.interval = batch_interval(*estimate.value, estimate.residuals);
  if (is_share) {
    allow_for_rarity(estimate, formula, scope, total, batches.copies);
    estimate.interval->high = std::min(estimate.interval->high, 1.0);
  }
  estimate.interval->low = std::max(estimate.interval->low, 0.0);
}

std::vector<float> parts_of(const Formula& formula, const Scope& scope) {
  if (formula.risk) {
    return scope.by_incident[*formula.risk];
  }
  std::vector<float> values;
  values.reserve(scope.blocks.size());
  for (const Tally& block : scope.blocks) {
    values.push_back(static_cast<float>(value_of(formula, scope, block).value_or(0)));
  }
  return values;
}

Row row_of(const Scope& scope, const Batches& batches, unsigned file, const RunResult& run) {
  Row row{scope.name, std::vector<Estimate>(metrics().size())};
  const Tally total = scope.total();
  for (std::size_t i = 0; i < metrics().size() && !run.overloaded; ++i) {
    const Metric& metric = metrics()[i];
    const Formula& formula = formulas()[i];
    Estimate& estimate = row.estimates[i];
    if ((metric.files & file) != 0 && formula.applies(run.knows)) {
      estimate.value = value_of(formula, scope, total);
    }
    if (estimate.value && metric.has_interval) {
      add_interval(estimate, metric, formula, scope, total, batches);
      if (file == Metric::kTiers) {  // Tiers are never compared in pairs, and a sweep has many.
        estimate.residuals = std::vector<double>();
      }
    }
    if (estimate.value && run.knows.lake && is_paired(i, file)) {
      estimate.parts = parts_of(formula, scope);
    }
  }
  return row;
}

Row as_stream_row(Row row) {
  for (std::size_t metric = 0; metric < metrics().size(); ++metric) {
    if (!is_measured_by_stream(metric)) {
      row.estimates[metric] = {};
    }
  }
  return row;
}

void add_timeline_row(std::vector<double>& timeline, const TimelineBin& bin, const RunResult& run) {
  constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
  const Scope peaks{.peak_calls_per_second = bin.peak_calls_per_second,
                    .peak_queue = bin.peak_queue};
  for (std::size_t i = 0; i < metrics().size(); ++i) {
    if ((metrics()[i].files & Metric::kTimeline) != 0) {
      const bool known = !run.overloaded && formulas()[i].applies(run.knows);
      timeline.push_back(known ? value_of(formulas()[i], peaks, bin.tally).value_or(kUnknown)
                               : kUnknown);
    }
  }
}

}  // namespace

void ReplicationPool::add(const RunResult& run) {
  if (totals_.empty()) {
    pooled_ = run;
  } else {
    pooled_.merge(run);
  }
  std::vector<Tally>& totals = totals_.emplace_back();
  for (const Scope* scope : scopes_of(run)) {
    totals.push_back(scope->total());
  }
}

Cell ReplicationPool::estimate(bool independent) const {
  Cell cell{.overloaded = pooled_.overloaded,
            .replications = size(),
            .knows = pooled_.knows,
            .period = pooled_.period};
  const std::vector<const Scope*> scopes = scopes_of(pooled_);
  for (std::size_t i = 0; i < scopes.size(); ++i) {
    Batches batches{.copies = independent ? 1.0 : size()};
    for (const std::vector<Tally>& totals : totals_) {
      batches.tallies.push_back(totals[i]);
    }
    if (!independent || size() < 2) {
      batches.tallies = scopes[i]->blocks;
    }
    if (i == 0) {
      cell.summary = row_of(*scopes[i], batches, Metric::kSummary, pooled_);
    } else if (i <= pooled_.tiers.size()) {
      cell.tiers.push_back(row_of(*scopes[i], batches, Metric::kTiers, pooled_));
    } else if (i <= pooled_.tiers.size() + pooled_.groups.size()) {
      cell.tables.push_back(row_of(*scopes[i], batches, Metric::kTables, pooled_));
    } else {
      cell.streams.push_back(as_stream_row(row_of(*scopes[i], batches, Metric::kTables, pooled_)));
    }
  }
  for (const TimelineBin& bin : pooled_.timeline) {
    add_timeline_row(cell.timeline, bin, pooled_);
  }
  cell.timeline.shrink_to_fit();
  if (!pooled_.overloaded) {
    cell.staleness = pooled_.total.staleness;
    cell.incidents = pooled_.incidents;
  }
  return cell;
}

}  // namespace lakesim
