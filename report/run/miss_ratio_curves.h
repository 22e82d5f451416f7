// How the misses of a key trace fall as the cache grows: a curve for each eviction policy.
#pragma once

#include <optional>
#include <vector>

#include "report/charts/chart.h"
#include "report/run/sweep_grid.h"
#include "report/text/table.h"

namespace lakesim {

// The curves through `focus`. None unless the results are of a key trace at several capacities.
std::vector<Chart> miss_ratio_charts(const SweepGrid& grid, const Cell& focus);

// The miss ratios, with a row for each capacity and a column for each policy. Nothing unless the
// capacity is all that varies besides the policy, and the results are too many to list one by one.
std::optional<TextTable> miss_ratio_table(const SweepGrid& grid, const Cell& focus);

}  // namespace lakesim
