// One policy's predicted traffic, for each tier of each table group, in parts that add up.
#pragma once

#include <cstddef>
#include <vector>

#include "analysis/predict/races.h"
#include "analysis/predict/staleness.h"

namespace lakesim {

// Per second, apart from what is held.
struct TierFlow {
  Approximation lookups;
  Approximation hits;
  StaleFlow stale;
  Approximation entries;
  Approximation memory;
  Approximation metastore_calls;
  Approximation list_calls;

  TierFlow& operator+=(const TierFlow& other);
};

// Per second.
struct QueryFlow {
  double queries = 0;
  RaceChances races;
};

struct PolicyFlows {
  // Requires a demand with no obstacle.
  PolicyFlows(const Model& model, const Demand& demand, const CachePlan& plan);

  std::string obstacle;                  // Why none of the rest can be used, if so.
  std::vector<PerTier<TierFlow>> tiers;  // By group.
  std::vector<QueryFlow> by_group;
  QueryFlow overall;
};

}  // namespace lakesim
