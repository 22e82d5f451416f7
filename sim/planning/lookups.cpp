#include "sim/planning/lookups.h"

#include <utility>

namespace lakesim {
namespace {

std::uint64_t incident_behind(const Table& table, Tier tier, const Version& stale) {
  return incident_of(table, tier == Tier::files ? static_cast<const Listing&>(stale).misled_since()
                                                : stale.superseded_at);
}

}  // namespace

Lookups::Lookups(World& world, Loader& loader)
    : world_(&world),
      loader_(&loader),
      watches_order_(world.nodes.size() > 1 || world.has_query_settings) {}

LoadTerms Lookups::terms_for(const Query& query, Table& table, Tier tier, Duration& max_age) const {
  const CachingRule& rule = world_->rule(table, tier);
  LoadTerms terms{query.node, &table, tier, rule.enabled, false, query.bin};
  if (!world_->has_query_settings) {
    return terms;
  }
  const QuerySettings::ForTier own =
      query.settings != nullptr ? query.settings->tiers[tier] : QuerySettings::ForTier();
  const Duration ttl = own.ttl ? own.ttl->value : rule.freshness.ttl;
  terms.cached = rule.enabled && own.enabled.value_or(true);
  terms.ttl = rule.ttl_from == TtlFrom::reader ? kNever : ttl;
  max_age = rule.ttl_from == TtlFrom::loader ? kNever : ttl;
  return terms;
}

void Lookups::start(Query& query, Table& table, Tier tier, std::span<const LakeKey> keys,
                    std::span<Served> into) {
  Duration max_age = kNever;
  const LoadTerms terms = terms_for(query, table, tier, max_age);
  Tally& tally = query.bin ? world_->recorder.tally(table.group, tier, *query.bin) : unmeasured_;
  if (!terms.cached) {
    tally[Count::bypassed] += static_cast<double>(keys.size());
    Loader::Batcher batcher(*loader_, terms);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      Load& load = batcher.add(keys[i], 0);
      Loader::wait_for(load, load.items.size() - 1, query, into[i]);
    }
    return;
  }
  query.node->ids_of(tier, table, keys, ids_);
  found_.resize(keys.size());
  const Served* values = query.node->store_of(tier).values.data();
  for (const KeyId id : ids_) {
    __builtin_prefetch(values[id].value.get());
  }
  query.node->probe(tier, ids_, max_age, found_);

  std::int64_t hits = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (found_[i] == Found::hit) [[likely]] {
      into[i] = values[ids_[i]];
      ++hits;
    }
  }
  tally[Count::hits] += static_cast<double>(hits);
  query.lookups[tier].hits += hits;
  if (hits < std::ssize(keys)) {
    load_misses(query, terms, keys, into, tally);
  }
}

void Lookups::load_misses(Query& query, const LoadTerms& terms, std::span<const LakeKey> keys,
                          std::span<Served> into, Tally& tally) {
  static_assert(static_cast<int>(Found::invalidated) ==
                static_cast<int>(Count::misses_invalidated));
  const Node::Store& store = query.node->store_of(terms.tier);
  const bool coalesces = world_->rule(*terms.table, terms.tier).coalesce;
  LookupCounts& counts = query.lookups[terms.tier];
  LoadTerms refresh = terms;
  refresh.in_background = true;
  Loader::Batcher batcher(*loader_, terms);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (found_[i] == Found::hit) {
      continue;
    }
    const Slot& slot = store.slots[ids_[i]];
    if (found_[i] == Found::hit_refresh_due) {
      ++tally[Count::hits];
      ++counts.hits;
      into[i] = store.values[ids_[i]];
      if (slot.load == nullptr) {
        Loader::Batcher(*loader_, refresh).add(keys[i], ids_[i]);
      }
      continue;
    }
    if (coalesces && slot.load != nullptr) {
      ++tally[Count::coalesced];
      ++counts.misses;
    } else {
      ++tally[static_cast<Count>(found_[i])];
      ++(found_[i] == Found::expired ? counts.expired : counts.misses);
      batcher.add(keys[i], ids_[i]);
    }
    Loader::wait_for(*slot.load, slot.item, query, into[i]);
  }
}

bool Lookups::judge(Query& query, const Table& table, Tier tier, std::span<const LakeKey> keys,
                    std::span<const Served> served) {
  bool any_stale = false;
  for (const Served& each : served) {
    if (each.value && each.value->superseded_at <= query.arrived_at) [[unlikely]] {
      any_stale = true;
      if (query.bin) {
        world_->recorder.stale_lookup(table.group, tier, *query.bin,
                                      query.arrived_at - each.value->superseded_at,
                                      incident_behind(table, tier, *each.value));
      }
    }
  }
  if (watches_order_) {
    std::vector<Time>& last = last_served_[tier];
    last.resize(world_->lake.key_count(tier));
    for (std::size_t i = 0; i < served.size(); ++i) {
      // A value that was current when the query arrived is no step back, whoever overtook it.
      if (const Version* value = served[i].value.get();
          value != nullptr && value->born < std::exchange(last[keys[i]], value->born) &&
          value->superseded_at <= query.arrived_at) {
        query.went_backwards = incident_behind(table, tier, *value);
      }
    }
  }
  return any_stale;
}

void Lookups::forget_directory(LakeKey key) {
  if (key < last_served_[Tier::files].size()) {
    last_served_[Tier::files][key] = {};
  }
}

}  // namespace lakesim
