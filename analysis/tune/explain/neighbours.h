// Choices around a winner, which show what its settings do and what else could be had.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/tune/tune.h"

namespace lakesim {

// A choice's values of the objective and of the trade-off. NaN stands for an unknown one.
struct GoalValues {
  double objective = 0;
  double trade_off = 0;
};
using EstimateChoices = std::function<std::vector<GoalValues>(std::span<const Choice>)>;

// The winner with all its TTLs, or all its capacities, scaled up and down, to fill in the frontier.
std::vector<Choice> scaled_winners(const Tuning& tuning);

// Halves and doubles each parameter, or tries each other value of a list. The parameter that moves
// the objective most comes first.
std::vector<Sensitivity> sensitivities_of(const Tuning& tuning, const EstimateChoices& estimate);

// The frontier's second axis: the user's first bound on a metric other than the objective.
Bound trade_off_of(const Goal& goal, bool has_writes);

// Marks the trials that no other beats on both the objective and the trade-off, among those that
// keep the user's other bounds.
void mark_frontier(Tuning& tuning);

}  // namespace lakesim
