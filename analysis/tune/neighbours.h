// Choices around a winner, which show what its settings do.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/tune/tune.h"

namespace lakesim {

using MeasureChoices = std::function<std::vector<const Cell*>(std::span<const Choice>)>;

// The winner with all its TTLs, or all its capacities, scaled up and down, to fill in the frontier.
std::vector<Choice> scaled_winners(const Tuning& tuning);

// Halves and doubles each parameter, or tries each other value of a list. The parameter that moves
// the objective most comes first.
std::vector<Sensitivity> sensitivities_of(const Tuning& tuning, const MeasureChoices& measure);

}  // namespace lakesim
