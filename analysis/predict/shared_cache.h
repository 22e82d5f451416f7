// The stocks that compete for one capacity: the idle time at which they fill it, and whether that
// describes the cache.
#pragma once

#include <span>

#include "analysis/predict/residence.h"

namespace lakesim {

// Fills in the results of `stocks`, whose rules must be enabled.
void settle_cache(std::span<Stock* const> stocks, const CachePlan::Budget& budget,
                  const Model& model, double queries_per_second);

}  // namespace lakesim
