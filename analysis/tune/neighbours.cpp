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

std::vector<Nudge> nudges_of(const Tuning& tuning, const MeasureChoices& measure) {
  std::vector<Choice> choices{tuning.winner};
  std::vector<Nudge> nudges;
  for (std::size_t i = 0; i < tuning.winner.size(); ++i) {
    const Parameter& parameter = tuning.parameters[i];
    const double here = parameter.levels[tuning.winner[i]].position;
    const std::size_t half = parameter.level_at(here - std::log(2));
    const std::size_t twice = parameter.level_at(here + std::log(2));
    for (std::size_t level = 0; level < parameter.levels.size(); ++level) {
      if (level != tuning.winner[i] &&
          (!parameter.is_ordered() || level == half || level == twice)) {
        choices.emplace_back(tuning.winner)[i] = level;
        nudges.push_back({i, level});
      }
    }
  }
  const std::vector<const Cell*> cells = measure(choices);
  std::vector<Nudge> known;
  std::vector<double> weight(tuning.winner.size());
  for (std::size_t i = 0; i < nudges.size(); ++i) {
    const auto change_in = [&](const Target& target) {
      return target.value_in(*cells[i + 1]).value_or(NAN) -
             target.value_in(*cells[0]).value_or(NAN);
    };
    Nudge& nudge = nudges[i];
    nudge.objective_change = change_in(tuning.goal.objective);
    nudge.trade_off_change = change_in(tuning.trade_off.target);
    if (std::isfinite(nudge.objective_change + nudge.trade_off_change)) {
      weight[nudge.parameter] = std::max(weight[nudge.parameter], std::abs(nudge.objective_change));
      known.push_back(nudge);
    }
  }
  std::ranges::stable_sort(known, std::greater<>(),
                           [&](const Nudge& nudge) { return weight[nudge.parameter]; });
  return known;
}

}  // namespace lakesim
