// Solves Che's approximation for the key populations that share one capacity: finds the
// characteristic time at which they fill it, and checks that the approximation holds.
#pragma once

#include <span>
#include <string>

#include "analysis/predict/occupancy.h"

namespace lakesim {

// Why entries do not leave the population by one TTL or by eviction alone. Empty if they do.
std::string unmet_assumption_in_population(const KeyPopulation& population);

// Fills in the results of `populations`, whose rules must be enabled.
void solve_shared_cache(std::span<KeyPopulation* const> populations,
                        const CachePlan::Budget& budget, const Model& model,
                        double queries_per_second);

}  // namespace lakesim
