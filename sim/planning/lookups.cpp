#include "sim/planning/lookups.h"

#include <utility>

namespace lakesim {

Lookups::Lookups(World& world, Loader& loader)
    : world_(&world),
      loader_(&loader),
      watches_order_(world.nodes.size() > 1 || world.has_query_settings) {}

[[gnu::always_inline]] inline LoadTerms Lookups::terms_for(const Query& query, Tier tier,
                                                           Duration& max_age) const {
  Table& table = *query.storage[query.part].table;
  LoadTerms terms = loader_->terms_of(*query.node, table, tier);
  if (query.bin) {
    terms.tally = &world_->recorder.tally(table.group, tier, *query.bin);
    terms.stream_tally = query.stream_tally;
  }
  const bool takes_strictest = query.part_count > 1 && world_->caches.policy->strictest_in_joins;
  if (!world_->has_query_settings && !takes_strictest) {
    return terms;
  }
  const CachingRule& rule = *terms.rule;
  Duration ttl = rule.freshness.ttl;
  for (std::size_t part = 0; takes_strictest && part < query.part_count; ++part) {
    // The tables of another format have caches and settings of their own.
    if (const Table& other = *query.storage[part].table; other.format == table.format) {
      const CachingRule& joined = world_->rule(other, tier);
      terms.cached = terms.cached && joined.enabled;
      ttl = std::min(ttl, joined.freshness.ttl);
    }
  }
  const QuerySettings::ForTier own =
      query.settings != nullptr ? query.settings->tiers[tier] : QuerySettings::ForTier();
  ttl = own.ttl ? own.ttl->value : ttl;
  terms.cached = terms.cached && own.enabled.value_or(true);
  terms.ttl = rule.ttl_from == TtlFrom::reader ? kNever : ttl;
  max_age = rule.ttl_from == TtlFrom::loader ? kNever : ttl;
  return terms;
}

PendingLoads Lookups::look_up(Query& query, Tier tier, std::span<const LakeKey> keys,
                              std::span<Served> into) {
  query.pending_tier = tier;
  Duration max_age = kNever;
  const LoadTerms terms = terms_for(query, tier, max_age);
  const std::int64_t calls =
      terms.cached ? look_up_cached(query, terms, max_age, keys, into, tally_for(terms))
                   : bypass_cache(query, terms, keys, into);
  query.started_loads = calls > 0;
  if (const std::int64_t least = terms.rule->min_calls; calls < least && !keys.empty()) {
    loader_->make_calls(terms, least - calls, query);
  }
  return {&query};
}

PendingLoads Lookups::load_uncached(Query& query, Tier tier, std::span<const LakeKey> keys,
                                    std::span<Served> into) {
  query.pending_tier = tier;
  Duration max_age = kNever;
  LoadTerms terms = terms_for(query, tier, max_age);
  terms.cached = false;
  bypass_cache(query, terms, keys, into);
  return {&query};
}

Ref<Version> Lookups::revalidate(Query* query, Node& node, Table& table, Tier tier, LakeKey key) {
  const Loader::Probed probed = loader_->look_up_at_once(node, table, tier, key, true);
  if (query != nullptr && query->bin) {
    const Count count = !world_->rule(table, tier).enabled ? Count::bypassed
                        : probed.cached                    ? Count::hits
                                                           : static_cast<Count>(probed.found);
    ++world_->recorder.tally(table.group, tier, *query->bin)[count];
    LookupCounts& counts = query->lookups[tier];
    ++(count == Count::hits       ? counts.hits
       : count == Count::bypassed ? counts.bypassed
                                  : counts.misses);
  }
  return probed.cached;
}

std::int64_t Lookups::bypass_cache(Query& query, const LoadTerms& terms,
                                   std::span<const LakeKey> keys, std::span<Served> into) {
  tally_for(terms)[Count::bypassed] += static_cast<double>(keys.size());
  query.lookups[terms.tier].bypassed += std::ssize(keys);
  Loader::Batcher batcher(*loader_, terms);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    Load& load = batcher.add(keys[i], 0);
    Loader::wait_for(load, load.items.size() - 1, query, into[i]);
  }
  batcher.flush();
  return batcher.loads();
}

PendingLoads Lookups::make_calls(Query& query, Tier tier, std::int64_t calls) {
  if (calls > 0) {
    query.pending_tier = tier;
    Duration max_age = kNever;
    loader_->make_calls(terms_for(query, tier, max_age), calls, query);
  }
  return {&query};
}

// Returns how many loads it starts for the query to wait for.
inline std::int64_t Lookups::look_up_cached(Query& query, const LoadTerms& terms, Duration max_age,
                                            std::span<const LakeKey> keys, std::span<Served> into,
                                            Tally& tally) {
  const Tier tier = terms.tier;
  query.node->probe(tier, *terms.table, keys, max_age, probes_);
  const KeyId* const ids = probes_.ids.data();
  const Found* const found = probes_.found.data();

  const Served* values = query.node->store_of(tier).values.data();
  std::int64_t hits = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (found[i] == Found::hit) [[likely]] {
      into[i] = values[ids[i]];
      ++hits;
    }
  }
  tally[Count::hits] += static_cast<double>(hits);
  query.lookups[tier].hits += hits;
  return hits < std::ssize(keys) ? load_misses(query, terms, keys, into, tally) : 0;
}

std::int64_t Lookups::load_misses(Query& query, const LoadTerms& terms,
                                  std::span<const LakeKey> keys, std::span<Served> into,
                                  Tally& tally) {
  static_assert(static_cast<int>(Found::invalidated) ==
                static_cast<int>(Count::misses_invalidated));
  const Node::Store& store = query.node->store_of(terms.tier);
  const bool coalesces = terms.rule->coalesce;
  LookupCounts& counts = query.lookups[terms.tier];
  Loader::Batcher batcher(*loader_, terms);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (probes_.found[i] == Found::hit) {
      continue;
    }
    const Slot& slot = store.slots[probes_.ids[i]];
    if (probes_.found[i] == Found::hit_refresh_due) {
      ++tally[Count::hits];
      ++counts.hits;
      into[i] = store.values[probes_.ids[i]];
      if (slot.load == nullptr) {
        loader_->refresh(terms, {&probes_.ids[i], 1});
      }
      continue;
    }
    if (coalesces && slot.load != nullptr) {
      ++tally[Count::coalesced];
      ++counts.misses;
    } else {
      ++tally[static_cast<Count>(slot.miss)];
      ++(slot.miss == Found::expired ? counts.expired : counts.misses);
      batcher.add(keys[i], probes_.ids[i]);
    }
    Loader::wait_for(*slot.load, slot.item, query, into[i]);
  }
  batcher.flush();
  return batcher.loads();
}

bool Lookups::count_stale(Query& query, Tier tier, std::span<const LakeKey> keys,
                          std::span<const Served> served) {
  bool any_stale = false;
  for (const Served& each : served) {
    if (each.value->superseded_at <= query.arrived_at) [[unlikely]] {
      any_stale = true;
      if (query.bin) {
        const Table& table = *query.storage[query.part].table;
        world_->recorder.stale_lookup(query.stream, table.group, tier, *query.bin,
                                      query.arrived_at - each.value->superseded_at,
                                      incident_of(table, each.value->misled_since()));
      }
    }
  }
  if (watches_order_) {
    check_order(query, tier, keys, served);
  }
  return any_stale;
}

void Lookups::check_order(Query& query, Tier tier, std::span<const LakeKey> keys,
                          std::span<const Served> served) {
  QueryPart& part = query.storage[query.part];
  std::vector<Time>& last = last_served_[tier];
  last.resize(world_->lake.key_count(tier));
  for (std::size_t i = 0; i < served.size(); ++i) {
    const Version& value = *served[i].value;
    // A value that was current when the query arrived is no step back, even if a later query was
    // served a newer one first.
    if (!value.is_absent && value.born < std::exchange(last[keys[i]], value.born) &&
        value.superseded_at <= query.arrived_at) {
      part.went_backwards = incident_of(*part.table, value.misled_since());
    }
  }
}

void Lookups::note_current(Tier tier, LakeKey key, const Version& value) {
  if (watches_order_) {
    last_served_[tier].resize(world_->lake.key_count(tier));
    last_served_[tier][key] = value.born;
  }
}

void Lookups::forget(Tier tier, LakeKey key) {
  if (key < last_served_[tier].size()) {
    last_served_[tier][key] = {};
  }
}

bool table_is_found(Lookups& lookups, Query& query, QueryPart& part) {
  const Version& schema = *part.schema.value;
  const bool is_stale =
      lookups.count_stale(query, Tier::schema, {&part.table->key, 1}, {&part.schema, 1});
  if (schema.is_absent && is_stale && !part.table->schema->is_absent) {
    part.note(Finding::failure(Cause::not_found, Tier::schema, part.schema, schema.superseded_at));
  }
  return !schema.is_absent;
}

}  // namespace lakesim
