// A query's look-ups in one tier: hits are served at once, and misses become loads.
#pragma once

#include <span>
#include <vector>

#include "sim/caching/loader.h"
#include "sim/planning/query.h"

namespace lakesim {

class Lookups {
 public:
  Lookups(World& world, Loader& loader);

  // Fills `into`, now or, if the query is left awaiting values, as loads end. A key with no value
  // in the lake, or whose load fails, is served null.
  void start(Query& query, Table& table, Tier tier, std::span<const LakeKey> keys,
             std::span<Served> into);

  // Once all are served: records those that are stale, and returns whether any is.
  bool judge(Query& query, const Table& table, Tier tier, std::span<const LakeKey> keys,
             std::span<const Served> served);

  // Whether queries are checked for being served an older value than the query before them.
  bool watches_order() const { return watches_order_; }

  void forget_directory(LakeKey key);

 private:
  LoadTerms terms_for(const Query& query, Table& table, Tier tier, Duration& max_age) const;
  void load_misses(Query& query, const LoadTerms& terms, std::span<const LakeKey> keys,
                   std::span<Served> into, Tally& tally);

  World* world_;
  Loader* loader_;
  bool watches_order_;
  PerTier<std::vector<Time>> last_served_;  // By key: when the value last served was born.
  std::vector<KeyId> ids_;
  std::vector<Found> found_;
  Tally unmeasured_;
};

}  // namespace lakesim
