// Where a search may start: guesses that cost no simulation.
#pragma once

#include <vector>

#include "analysis/tune/space.h"

namespace lakesim {

// The starting policy's values first. Then the optimum that theory gives, if it predicts the
// objective and every bound, and plain choices: one TTL everywhere, and capacities at the bound.
std::vector<Choice> seeds_for(const SearchSpace& space, const Goal& goal, const Variant& start,
                              Inputs& inputs);

}  // namespace lakesim
