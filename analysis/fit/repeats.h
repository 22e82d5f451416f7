// Describes irregular reads as a scenario does: chains of repeats that start at random, on tables
// that are all equally likely. This is what decides the hit rate at each TTL.
#pragma once

#include <vector>

#include "analysis/fit/activity.h"
#include "analysis/fit/rate_profile.h"

namespace lakesim::fitting {

struct RepeatFit {
  std::vector<Repeat> repeats;
  double chains = 0;  // The reads that are no repeats.

  // How many tables the chains choose among, counting those that none happened to choose. It is
  // very large if no table has two chains.
  double tables = 0;
};

// Matches the distribution of the time since the last read of the same table. It gives no repeats
// if reads at random explain that. `profile` is the reads' own. Requires some reads.
RepeatFit fit_repeats(const Reads& reads, const RateProfile& profile, Duration span);

}  // namespace lakesim::fitting
