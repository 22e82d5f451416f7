// What changes if the pick replaces the policy that is in use: what is wrong with that policy, what
// the pick saves, and what it costs.
#pragma once

#include <string>

#include "report/run/sweep_grid.h"

namespace lakesim {

// The cell that `pick` is compared with: the policy in use (see is_in_use) or else the baseline, at
// the same sweep point. Null if the pick is the only such cell.
const Cell* cell_before(const SweepGrid& grid, const Cell& pick);

// What the sentences and tiles call that cell.
std::string name_of_before(const SweepGrid& grid, const Cell& before);

// Whether `before` was overloaded, or gave more wrong answers than `pick`.
bool does_more_harm(const Cell& before, const Cell& pick);

// Empty if the two cells differ in nothing that matters. Requires that the pick's outcomes are
// known.
std::string change_sentences(const SweepGrid& grid, const Cell& before, const Cell& pick);

// How much less `after` is than `before`: "81%". Requires 0 <= after < before.
std::string saving(double before, double after);

}  // namespace lakesim
