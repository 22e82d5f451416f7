// Writes a fitted workload out as a scenario.
#pragma once

#include "analysis/fit/workload_fit.h"
#include "base/config/setting.h"

namespace lakesim::fitting {

// The options `tables`, `queries` and `writes`, without the values that are defaults anyway.
// `scale` multiplies the queries.
Setting workload_options(FittedWorkload workload, double scale = 1);

}  // namespace lakesim::fitting
