// The choices that a search starts from. Finding them takes no simulation.
#pragma once

#include <vector>

#include "analysis/tune/space.h"

namespace lakesim {

// The starting policy's values first. Then the optimum that theory gives, if it predicts the
// objective and every bound, and plain choices: one TTL everywhere, and capacities at the bound.
std::vector<Choice> starting_choices(const SearchSpace& space, const Goal& goal,
                                     const Variant& start, Inputs& inputs);

}  // namespace lakesim
