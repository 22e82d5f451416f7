// The harm that the summary's means hide. It is said before any other finding.
#pragma once

#include <string>
#include <vector>

#include "report/findings/recommendation.h"

namespace lakesim {

// A paragraph on badly served table groups, and one on refused calls, where there are any. Each
// names the pick and the baseline first, and then the worst of the other cells.
std::vector<std::string> alerts_of(const SweepGrid& grid, const Cell& pick);

}  // namespace lakesim
