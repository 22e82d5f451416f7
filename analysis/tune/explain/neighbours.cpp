#include "analysis/tune/explain/neighbours.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lakesim {

std::vector<Choice> scaled_winners(const Tuning& tuning) {
  const Metric::Unit unit = tuning.trade_off.target.declared().unit;
  const bool by_capacity =
      (unit == Metric::Unit::bytes || unit == Metric::Unit::entries) &&
      std::ranges::count(tuning.parameters, Parameter::Kind::capacity, &Parameter::kind) > 0;
  std::vector<Choice> choices;
  for (const double factor : {1.0 / 8, 1.0 / 2, 2.0, 8.0}) {
    Choice& choice = choices.emplace_back(tuning.winner);
    for (std::size_t i = 0; i < choice.size(); ++i) {
      const Parameter& parameter = tuning.parameters[i];
      if (parameter.role != Parameter::Role::listing && parameter.is_ordered() &&
          (parameter.kind == Parameter::Kind::capacity) == by_capacity) {
        choice[i] = parameter.level_at(parameter.levels[choice[i]].position + std::log(factor));
      }
    }
  }
  return choices;
}

std::vector<Sensitivity> sensitivities_of(const Tuning& tuning, const EstimateChoices& estimate) {
  std::vector<Choice> choices{tuning.winner};
  std::vector<Sensitivity> sensitivities;
  for (std::size_t i = 0; i < tuning.winner.size(); ++i) {
    const Parameter& parameter = tuning.parameters[i];
    const double here = parameter.levels[tuning.winner[i]].position;
    const std::size_t half = parameter.level_at(here - std::log(2));
    const std::size_t twice = parameter.level_at(here + std::log(2));
    for (std::size_t level = 0; level < parameter.levels.size(); ++level) {
      if (level != tuning.winner[i] &&
          (!parameter.is_ordered() || level == half || level == twice)) {
        choices.emplace_back(tuning.winner)[i] = level;
        sensitivities.push_back({i, level});
      }
    }
  }
  const std::vector<GoalValues> values = estimate(choices);
  std::vector<Sensitivity> known;
  std::vector<double> weight(tuning.winner.size());
  for (std::size_t i = 0; i < sensitivities.size(); ++i) {
    Sensitivity& sensitivity = sensitivities[i];
    sensitivity.objective_change = values[i + 1].objective - values[0].objective;
    sensitivity.trade_off_change = values[i + 1].trade_off - values[0].trade_off;
    if (std::isfinite(sensitivity.objective_change + sensitivity.trade_off_change)) {
      weight[sensitivity.parameter] =
          std::max(weight[sensitivity.parameter], std::abs(sensitivity.objective_change));
      known.push_back(sensitivity);
    }
  }
  std::ranges::stable_sort(known, std::greater<>(), [&](const Sensitivity& sensitivity) {
    return weight[sensitivity.parameter];
  });
  return known;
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
  double least = std::numeric_limits<double>::infinity();
  for (const Point& point : points) {
    point.tried->is_on_frontier = point.excess < least;
    least = std::min(least, point.excess);
  }
}

}  // namespace lakesim
