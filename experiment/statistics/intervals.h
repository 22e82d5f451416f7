// 95% intervals, and the tests that go with them.
#pragma once

#include <span>

#include "experiment/results.h"
#include "sim/measuring/run_result.h"

namespace lakesim {

// The value of Student's t that has the share `tail` above it.
double student_quantile(double degrees_of_freedom, double tail);

// The sign test's one-sided mid-p value: the chance that `worse + better` tosses of a fair coin
// give more than `worse` heads, plus half the chance that they give exactly that many.
double sign_test(int worse, int better);

// Student's t around `value`, from each batch's part in the error. Requires two or more.
Interval batch_interval(double value, std::span<const double> residuals);

// For a count of independent events: the exact Poisson interval.
Interval count_interval(double count);

// For `wrong` answers out of `all`, which came in clusters: the gamma interval for a weighted sum
// of Poisson counts (Fay and Feuer, Statistics in Medicine, 1997). It gives a number of answers.
Interval cluster_interval(double wrong, double all, const Clusters& clusters);

// For the difference of two estimates that are not paired, from their own intervals (the method
// of variance estimates recovery; Zou and Donner, Statistics in Medicine, 2008).
Interval unpaired_difference(double first, Interval of_first, double second, Interval of_second);

// `estimate` less `baseline`, on the same queries and writes. Nothing unless both have intervals.
std::optional<Difference> paired_difference(const Estimate& estimate, const Estimate& baseline);

}  // namespace lakesim
