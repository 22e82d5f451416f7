// A policy's settings in plain words, so that a pick says what to do and not only a name.
#pragma once

#include <string>

#include "experiment/results.h"
#include "workloads/tier.h"

namespace lakesim {

// What a tier holds: "schemas", "file listings".
std::string entries_of(Tier tier);

// "cache the metastore for 15 min, and do not cache file listings". Tiers that no query looked up
// are left out. Empty if the cell has no setup.
std::string settings_clause(const Cell& cell);

}  // namespace lakesim
