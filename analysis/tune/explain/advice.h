// Why no choice met the bounds, and what would help.
#pragma once

#include <string>
#include <vector>

#include "analysis/tune/tune.h"

namespace lakesim {

// For a tuning that did not succeed. `uncached` is a full trial with the shortest TTLs.
std::vector<std::string> advice_on(const Tuning& tuning, const Cell& uncached);

}  // namespace lakesim
