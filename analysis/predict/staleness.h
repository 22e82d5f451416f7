// Stale look-ups, from the ages of the entries that are hit and the gaps between writes.
#pragma once

#include "analysis/predict/occupancy.h"

namespace lakesim {

// Per second.
struct StaleFlow {
  Approximation lookups;
  Approximation seconds;  // Their staleness, summed.
};

StaleFlow stale_flow(const KeyPopulation& population, const Period& period);

}  // namespace lakesim
