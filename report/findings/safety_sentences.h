// Sentences on why a recommendation passes over some choices as unsafe, and prefers its pick.
#pragma once

#include <string>

#include "report/findings/recommendation.h"

namespace lakesim {

// What keeps the cell from being safe, as in "its stale entries did not expire during the run".
std::string flaw_clause(const Cell& cell, SafetyFlaw flaw);

// What the runner-up saves, and why it was not picked. Requires a runner-up.
std::string trade_off_sentence(const SweepGrid& grid, const Recommendation& choice);

// What safe means, and how the pick stands against that.
std::string reason_sentences(const SweepGrid& grid, const Recommendation& choice);

// Why a pick that gains nothing over the baseline was not beaten by a policy with less load. Empty
// if there is no runner-up.
std::string lighter_choice_sentence(const SweepGrid& grid, const Recommendation& choice);

}  // namespace lakesim
