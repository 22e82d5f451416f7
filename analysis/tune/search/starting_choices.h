// The choices that a search starts from. Finding them takes no simulation.
#pragma once

#include <vector>

#include "analysis/tune/space/space.h"

namespace lakesim {

// The starting policy's values first, and then those with the capacities at the bound. Choices with
// one TTL everywhere follow, and the optimum that theory gives if it predicts the whole goal.
std::vector<Choice> starting_choices(const SearchSpace& space, const Goal& goal,
                                     const Variant& start, Inputs& inputs);

}  // namespace lakesim
