// Whether the answer holds at every circumstance of a sweep, such as each arrival rate.
#pragma once

#include <span>
#include <string>

#include "report/findings/recommendation.h"

namespace lakesim {

// Says where `choices` differ from `lead`, the one in the headline. Empty if there is only one.
std::string sweep_sentence(const SweepGrid& grid, std::span<const Recommendation> choices,
                           const Recommendation& lead);

}  // namespace lakesim
