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

// Adjusts the streams of `mixture` for the error of the closed forms. `measured` is the signature
// that the generators really gave it.
std::vector<Traffic> correct_mixture(const MixtureGoal& goal, const std::vector<Traffic>& mixture,
                                     const Signature& measured);

// What the fit minimises: the root of a weighted sum of squared errors.
double distance_from_goal(const MixtureGoal& goal, const Signature& signature);

}  // namespace lakesim
