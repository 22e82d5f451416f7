#include "analysis/tune/neighbours.h"

#include <algorithm>
#include <cmath>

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
      if (parameter.is_ordered() && (parameter.kind == Parameter::Kind::capacity) == by_capacity) {
        choice[i] = parameter.level_at(parameter.levels[choice[i]].position + std::log(factor));
      }
    }
  }
  return choices;
}

std::vector<Sensitivity> sensitivities_of(const Tuning& tuning, const MeasureChoices& measure) {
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
  const std::vector<const Cell*> cells = measure(choices);
  std::vector<Sensitivity> known;
  std::vector<double> weight(tuning.winner.size());
  for (std::size_t i = 0; i < sensitivities.size(); ++i) {
    const auto change_in = [&](const Target& target) {
      return target.value_in(*cells[i + 1]).value_or(NAN) -
             target.value_in(*cells[0]).value_or(NAN);
    };
    Sensitivity& sensitivity = sensitivities[i];
    sensitivity.objective_change = change_in(tuning.goal.objective);
    sensitivity.trade_off_change = change_in(tuning.trade_off.target);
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

}  // namespace lakesim
