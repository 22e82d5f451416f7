// The plots of a tuning.
#pragma once

#include "analysis/tune/tune.h"
#include "report/charts/chart.h"

namespace lakesim {

// The objective against the trade-off, for each choice that was tried.
Chart frontier_chart(const Tuning& tuning);

// The requests of no cache, the start, the winner and its alternatives. It has no values unless the
// goal is the default.
Chart requests_chart(const Tuning& tuning);

}  // namespace lakesim
