// One policy's predicted traffic, for each tier of each table group, in parts that add up.
#pragma once

#include <cstddef>
#include <vector>

#include "analysis/predict/races.h"
#include "analysis/predict/staleness.h"

namespace lakesim {

// Rates per second, except for `entries` and `memory`.
struct TierFlow {
  Approximation lookups;
  Approximation hits;
  StaleFlow stale;
  Approximation entries;
  Approximation memory;
  Approximation metastore_calls;
  Approximation list_calls;
  Approximation get_calls;

  TierFlow& operator+=(const TierFlow& other);
};

// Per second.
struct QueryFlow {
  double queries = 0;
  RaceChances races;
};

struct PolicyFlows {
  // Requires a demand with no unmet assumption.
  PolicyFlows(const Model& model, const Demand& demand, const CachePlan& plan);

  std::string unmet_assumption;          // If not empty, the other members mean nothing.
  std::vector<PerTier<TierFlow>> tiers;  // By group.
  std::vector<QueryFlow> by_group;
  QueryFlow overall;
};

}  // namespace lakesim
