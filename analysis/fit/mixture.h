// Finds the few streams whose mixture comes nearest to a log, by least squares.
#pragma once

#include <span>
#include <vector>

#include "analysis/fit/traffic.h"

namespace lakesim {

struct MixtureGoal {
  Signature signature;
  double span = 0;  // Seconds.
  double reads = 0;
  double hottest_reads = 0;                    // Of one table.
  double tolerance = 0;                        // No stream is added once the error is below this.
  std::span<const PartitionPattern> patterns;  // To choose from; none for unpartitioned tables.
};

// The shares sum to about 1, and give each stream a whole number of tables.
std::vector<Traffic> fit_mixture(const MixtureGoal& goal);

// Moves the streams of `mixture`, which was `measured` to have that signature, to make up for what
// the closed forms miss.
std::vector<Traffic> correct_mixture(const MixtureGoal& goal, const std::vector<Traffic>& mixture,
                                     const Signature& measured);

// The weighted root of the sum of squares that the fit makes small.
double distance_from_goal(const MixtureGoal& goal, const Signature& signature);

}  // namespace lakesim
