// Which tables a rule's `only_tables` keeps out of the cache.
#pragma once

#include <span>
#include <vector>

#include "sim/caching/policy.h"

namespace lakesim {

// Whether each table of the catalog is left out of `tier`, given the rules of each table group. The
// result is empty if no table is.
std::vector<bool> tables_left_out(const Catalog& catalog,
                                  std::span<const PerTier<CachingRule>> rules, Tier tier);

}  // namespace lakesim
