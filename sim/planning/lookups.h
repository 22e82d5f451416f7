// A query's look-ups in one tier: hits are served at once, and misses become loads.
#pragma once

#include <coroutine>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/caching/loader.h"
#include "sim/planning/query.h"

namespace lakesim {

// What a plan awaits. It pauses the plan only if some of the query's loads have not ended.
struct [[nodiscard]] PendingLoads {
  const Query* query;

  bool await_ready() const noexcept { return query->awaited == 0; }
  void await_suspend(std::coroutine_handle<> /*plan*/) const noexcept {}
  void await_resume() const noexcept {}
};

class Lookups {
 public:
  Lookups(World& world, Loader& loader);

  // Looks up keys of the table at hand. Once the result has been awaited, `into` has their values.
  PendingLoads look_up(Query& query, Tier tier, std::span<const LakeKey> keys,
                       std::span<Served> into);

  // The same, for values that the engine does not keep in that tier's cache.
  PendingLoads load_uncached(Query& query, Tier tier, std::span<const LakeKey> keys,
                             std::span<Served> into);

  // For an engine that checks each cached value against the lake, and brings it up to date with
  // calls of its own. Returns the value that was cached, or null. `query` is null for a writer.
  Ref<Version> revalidate(Query* query, Node& node, Table& table, Tier tier, LakeKey key);

  // A writer's look-up of its table. It loads the cache, but is not counted.
  void look_up_for_writer(Node& node, Table& table) {
    loader_->look_up_at_once(node, table, Tier::schema, table.key, false);
  }

  // Makes calls to a tier's service whose answers are neither cached nor used.
  PendingLoads make_calls(Query& query, Tier tier, std::int64_t calls);

  // Counts the served values that are stale, and returns whether any is.
  bool count_stale(Query& query, Tier tier, std::span<const LakeKey> keys,
                   std::span<const Served> served);

  // In place of `count_stale`, for a value that is right for the query even if it is superseded.
  void note_current(Tier tier, LakeKey key, const Version& value);

  // Whether queries are checked for being served an older value than the query before them.
  bool watches_order() const { return watches_order_; }

  // The key is about to be reused for another resource.
  void forget(Tier tier, LakeKey key);

 private:
  LoadTerms terms_for(const Query& query, Tier tier, Duration& max_age) const;
  Tally& tally_for(const LoadTerms& terms) {
    return terms.tally != nullptr ? *terms.tally : unmeasured_;
  }
  std::int64_t bypass_cache(Query& query, const LoadTerms& terms, std::span<const LakeKey> keys,
                            std::span<Served> into);
  std::int64_t look_up_cached(Query& query, const LoadTerms& terms, Duration max_age,
                              std::span<const LakeKey> keys, std::span<Served> into, Tally& tally);
  std::int64_t load_misses(Query& query, const LoadTerms& terms, std::span<const LakeKey> keys,
                           std::span<Served> into, Tally& tally);
  void check_order(Query& query, Tier tier, std::span<const LakeKey> keys,
                   std::span<const Served> served);

  World* world_;
  Loader* loader_;
  bool watches_order_;
  PerTier<std::vector<Time>> last_served_;  // By key: when the value last served was born.
  Node::Probes probes_;
  Tally unmeasured_;
};

// The first step of every plan, once `part.schema` has been served: whether the table was found. If
// it does not exist, saying so is the right answer. If its absence was cached, the query fails.
bool table_is_found(Lookups& lookups, Query& query, QueryPart& part);

}  // namespace lakesim
