// Decides whether one metric of one row has become worse.
#pragma once

#include <cstddef>
#include <optional>

#include "analysis/diff/noise.h"

namespace lakesim {

// The value of a metric, taking the age of stale answers as zero when there were none.
std::optional<double> gated_value(const Row& row, std::size_t metric);

// Whether a change from this value is measured against one minus the value. A fall from 99.9% to
// 99% is small as a share of the rate, but it makes the rest ten times as large.
bool is_judged_by_complement(const Metric& metric, double value);

// Whether the metric is worse in `after` by more than `tolerance` of its value in `before`, or of
// that value's complement.
bool exceeds_tolerance(std::size_t metric, const Row& before, const Row& after, double tolerance);

// Whether it is also worse by more than noise. Swap the rows to ask whether it is better.
// For a rate of wrong answers, more of them in `after` never turns true into false.
bool is_clearly_worse(std::size_t metric, const Row& before, const Row& after, const Noise& noise,
                      double tolerance);

}  // namespace lakesim
