#include "analysis/tune/judge.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lakesim {
namespace {

constexpr double kUnmeasured = std::numeric_limits<double>::infinity();

// Two policies meet the same queries and writes, but a few milliseconds more of planning can put a
// query on the other side of a write. So a guard allows this many `queries` more than the starting
// policy had, plus this `share` of its rate.
Bound with_start_as_limit(Bound guard, const Cell& start, double share, double queries) {
  const std::optional<double> all = guard.target.row_in(start)["queries"].value;
  guard.limit =
      guard.target.value_in(start).value_or(0) * (1 + share) + (all > 0 ? queries / *all : 0);
  return guard;
}

// A group that no query reads has no rate, and nothing to guard.
std::optional<double> guarded_rate(const Bound& guard, const Cell& cell) {
  return cell.overloaded ? std::nullopt : std::optional(guard.target.value_in(cell).value_or(0));
}

}  // namespace

Judge::Judge(const Goal& goal, const std::vector<Bound>& guards, double caution)
    : goal_(&goal), bounds_(goal.bounds), caution_(caution) {
  bounds_.insert(bounds_.end(), guards.begin(), guards.end());
  failures_.resize(bounds_.size());
}

Score Judge::score(const Cell& cell, const Cell& start, Fidelity fidelity) const {
  const std::optional<double> objective = goal_->objective.value_in(cell);
  Score score{!objective ? kUnmeasured : goal_->maximizes ? -*objective : *objective};
  // For a rate near 100%, a gain is measured against the distance that is left to 100%.
  if (objective && goal_->maximizes && goal_->objective.declared().unit == Metric::Unit::fraction) {
    score.cost += 1;
  }
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    const double failures = failures_[i];
    const Bound bound = bounds_[i].is_guard
                            ? with_start_as_limit(bounds_[i], start, -0.1 * failures, 1)
                            : bounds_[i];
    const std::optional<double> value =
        bound.is_guard
            ? guarded_rate(bound, cell)
            : bound.worst_in(cell, fidelity == Fidelity::full ? caution_ * (1 + failures) : 0);
    const bool is_share = bound.target.declared().unit == Metric::Unit::fraction;
    const double spare =
        bound.is_guard || bound.limit == 0 ? 0 : (is_share ? 0.2 : 0.05) * failures;
    score.excess.push_back(value ? bound.excess(*value) + spare : kUnmeasured);
  }
  return score;
}

std::vector<BoundVerdict> Judge::verdicts(const Cell& cell, const Cell& start) const {
  std::vector<BoundVerdict> verdicts;
  for (const Bound& bound : bounds_) {
    const std::optional<double> worst =
        bound.is_guard ? guarded_rate(bound, cell) : bound.worst_in(cell);
    const Bound allowed = bound.is_guard ? with_start_as_limit(bound, start, 0.01, 2) : bound;
    verdicts.push_back({bound.is_guard ? with_start_as_limit(bound, start, 0, 0) : bound, worst,
                        worst && allowed.excess(*worst) <= 0});
  }
  return verdicts;
}

void Judge::learn_from(const std::vector<BoundVerdict>& verdicts) {
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    failures_[i] += verdicts[i].holds ? 0 : 1;
  }
}

Bound trade_off_of(const Goal& goal, bool has_writes) {
  std::vector<Bound> candidates = goal.bounds;
  if (has_writes) {
    candidates.push_back({{metric_index("acceptable_rate")}, false});
  }
  candidates.push_back({{metric_index("metastore_calls_per_s")}});
  candidates.push_back({{metric_index("memory_peak_bytes")}});
  return *std::ranges::find_if(candidates,
                               [&](const Bound& bound) { return bound.target != goal.objective; });
}

void mark_frontier(Tuning& tuning) {
  const Goal& goal = tuning.goal;
  struct Point {
    double cost;
    double excess;
    TriedChoice* tried;
  };
  std::vector<Point> all;
  std::vector<Point> within;
  for (TriedChoice& tried : tuning.tried) {
    const std::optional<double> objective = goal.objective.value_in(tried.cell);
    const std::optional<double> other = tuning.trade_off.target.value_in(tried.cell);
    if (!objective || !other) {
      continue;
    }
    all.push_back(
        {goal.maximizes ? -*objective : *objective, tuning.trade_off.excess(*other), &tried});
    if (std::ranges::all_of(goal.bounds, [&](const Bound& bound) {
          const std::optional<double> value = bound.target.value_in(tried.cell);
          return bound.target == tuning.trade_off.target || (value && bound.excess(*value) <= 0);
        })) {
      within.push_back(all.back());
    }
  }
  std::vector<Point>& points = within.empty() ? all : within;
  std::ranges::stable_sort(points, {},
                           [](const Point& point) { return std::pair(point.cost, point.excess); });
  double least = kUnmeasured;
  for (const Point& point : points) {
    point.tried->is_on_frontier = point.excess < least;
    least = std::min(least, point.excess);
  }
}

}  // namespace lakesim
