// What writes do to cached entries of known ages: stale look-ups, and reads by a listing whose
// files have since been overwritten.
#pragma once

#include <cstddef>

#include "analysis/predict/residence.h"

namespace lakesim {

// Whether a write of this kind makes a key of the tier out of date.
bool supersedes(Action action, Tier tier, bool is_partitioned);

// Per second.
struct StaleFlow {
  Approximation lookups;
  Approximation seconds;  // Their staleness, summed.
};

StaleFlow stale_flow(const Stock& stock, const Period& period);

// The chances that one table of a query is read short, and that reading it fails.
struct RaceChances {
  Approximation short_read;
  Approximation failed;
};

// For one of the reads of the `files` stock's group.
RaceChances race_chances(const Stock& files, std::size_t read, const ReaderSettings& reader,
                         const Model& model);

}  // namespace lakesim
