#include "sim/caching/node.h"

#include <algorithm>
#include <utility>

namespace lakesim {

Node::Node(int number, const CachePlan& plan, Lake& lake, const Kernel& kernel, Recorder& recorder)
    : number_(number),
      lake_(&lake),
      kernel_(&kernel),
      recorder_(&recorder),
      accounts_(plan.rules.size()),
      memory_(Recorder::scope_of_group(plan.rules.size())) {
  plan.for_each_rule([&](const CachePlan::PlacedRule& each) {
    const CachingRule& rule = *each.rule;
    lists_ids_ |= rule.enabled && (rule.refresh_every != kNever || rule.refresh_table);
    has_adaptive_ttl_ |= rule.enabled && rule.freshness.adaptive_ttl;
  });
  // Refreshes go in the order of the ids, and most eviction policies hash ids or remember them.
  reuses_ids_ = !lists_ids_ && !has_adaptive_ttl_;
  for (const CachePlan::Budget& budget : plan.budgets) {
    stores_.push_back({budget.eviction->make_cache(budget.capacity)});
    reuses_ids_ &=
        budget.eviction->is_exact_lru || budget.capacity.unit == Capacity::Unit::unlimited;
  }
  for (const Tier tier : all_of<Tier>()) {
    store_of_[tier] = &stores_[plan.budget_of[tier]];
  }
}

void Node::probe(Tier tier, const Table& table, std::span<const LakeKey> keys, Duration max_age,
                 Probes& probes) {
  if (probes.ids.size() < keys.size()) {
    probes.ids.resize(keys.size());
    probes.found.resize(keys.size());
  }
  const std::span ids(probes.ids.data(), keys.size());
  Store& store = store_of(tier);
  if (!store.idle.empty()) {
    take_back_idle_ids(store);
  }
  BigVector<KeyRecord>& records = records_[tier];
  if (const std::size_t count = lake_->key_count(tier); records.size() < count) {
    constexpr std::size_t kKeysAtOnce = 256;
    records.resize(count + kKeysAtOnce);
  }
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const KeyRecord record = records[keys[i]];
    ids[i] = record >= kFirstId ? record - kFirstId : give_id(store, tier, table, keys[i]);
    prefetch_item(store.values[ids[i]]);
  }
  if (constexpr std::size_t kFewKeys = 8; keys.size() > kFewKeys) {
    for (const KeyId id : ids) {
      __builtin_prefetch(store.values[id].value.get());
    }
  }
  store.cache->probe(ids, kernel_->now(), max_age, {probes.found.data(), keys.size()});
  collect_departures(store);
}

void Node::prefetch_entries(Tier tier, std::span<const LakeKey> keys) {
  const Store& store = store_of(tier);
  prefetched_.clear();
  for (const LakeKey key : keys) {
    if (const std::optional<KeyId> id = known_id(tier, key)) {
      prefetch_item(store.values[*id]);
      prefetched_.push_back(*id);
    }
  }
  store.cache->prefetch(prefetched_);
}

KeyId Node::give_id(Store& store, Tier tier, const Table& table, LakeKey key) {
  auto id = static_cast<KeyId>(store.slots.size());
  if (store.spare.empty()) {
    store.slots.emplace_back();
    store.values.emplace_back();
    store.changes.resize(has_adaptive_ttl_ ? store.slots.size() : 0);
    store.cache->grow_to(store.slots.size());
  } else {
    id = store.spare.back();
    store.spare.pop_back();
  }
  Slot& slot = store.slots[id];
  slot.key = key;
  slot.group = table.group;
  slot.tier = tier;
  slot.miss = static_cast<Found>(std::exchange(records_[tier][key], kFirstId + id));
  slot.is_spare = false;
  return id;
}

void Node::take_back_idle_ids(Store& store) {
  for (const KeyId id : store.idle) {
    Slot& slot = store.slots[id];
    if (slot.is_spare || store.is_in_use(id)) {
      continue;
    }
    records_[slot.tier][slot.key] = static_cast<KeyRecord>(slot.miss);
    slot.is_spare = true;
    if (reuses_ids_) {
      store.spare.push_back(id);
    }
    if (std::optional<IdsByTable>& by_table = ids_by_table_[slot.tier]) [[unlikely]] {
      (*by_table)[slot.table].erase(id);
    }
  }
  store.idle.clear();
}

std::optional<KeyId> Node::known_id(Tier tier, LakeKey key) const {
  const BigVector<KeyRecord>& records = records_[tier];
  if (key >= records.size() || records[key] < kFirstId) {
    return std::nullopt;
  }
  return records[key] - kFirstId;
}

inline void Node::enlist(Slot& slot, KeyId id) {
  if (lists_ids_ && !slot.listed) {
    slot.listed = true;
    accounts_[slot.group][slot.tier].ids.push_back(id);
  }
  if (ids_by_table_[slot.tier]) [[unlikely]] {
    enlist_by_table(slot, id);
  }
}

void Node::enlist_by_table(Slot& slot, KeyId id) {
  slot.table = lake_->table_of(slot.tier, slot.key).key;
  (*ids_by_table_[slot.tier])[slot.table].insert(id);
}

std::vector<KeyId> Node::take_ids_of(const Table& table, Tier tier) {
  Store& store = store_of(tier);
  if (!ids_by_table_[tier]) {
    ids_by_table_[tier].emplace();
    for (KeyId id = 0; id < store.slots.size(); ++id) {
      if (store.slots[id].tier == tier && store.is_in_use(id)) {
        enlist_by_table(store.slots[id], id);
      }
    }
  }
  const auto known = ids_by_table_[tier]->extract(table.key);
  if (!known) {
    return {};
  }
  std::vector<KeyId> ids(known.mapped().begin(), known.mapped().end());
  std::ranges::sort(ids);
  for (const KeyId id : ids) {
    if (store.slots[id].load != nullptr) {  // A load under way may need invalidating again.
      enlist(store.slots[id], id);
    }
  }
  return ids;
}

const std::vector<KeyId>& Node::ids_in_use(std::uint32_t group, Tier tier) {
  Store& store = store_of(tier);
  std::vector<KeyId>& ids = accounts_[group][tier].ids;
  std::erase_if(ids, [&](KeyId id) {
    Slot& slot = store.slots[id];
    slot.listed = store.values[id].value || slot.load != nullptr;
    return !slot.listed;
  });
  return ids;
}

void Node::begin_load(Tier tier, KeyId id, Load& load, std::uint32_t item) {
  Slot& slot = store_of(tier).slots[id];
  slot.load = &load;
  slot.item = item;
  ++slot.loads;
  enlist(slot, id);
}

void Node::end_load(Tier tier, KeyId id, const Load& load) {
  Store& store = store_of(tier);
  Slot& slot = store.slots[id];
  slot.load = slot.load == &load ? nullptr : slot.load;
  --slot.loads;
  if (reuses_ids_ && !store.is_in_use(id)) {
    store.idle.push_back(id);
  }
}

void Node::settle() {
  for (Store& store : stores_) {
    store.cache->advance_to(kernel_->now());
    collect_departures(store);
  }
}

inline void Node::change_level(const Slot& slot, std::int64_t entries, std::int64_t bytes,
                               Time at) {
  Account& account = accounts_[slot.group][slot.tier];
  account.entries.add(entries, at);
  account.bytes.add(bytes, at);
  const auto change = [&](std::size_t scope) {
    memory_[scope].now.entries += entries;
    memory_[scope].now.bytes += bytes;
  };
  change(Recorder::kEverything);
  change(Recorder::scope_of(slot.tier));
  change(Recorder::scope_of_group(slot.group));
}

inline void Node::report_memory(std::size_t scope) {
  auto& [now, reported] = memory_[scope];
  if ((now.entries > reported.entries || now.bytes > reported.bytes) && recorder_->bin_now()) {
    recorder_->memory(scope, now);
    reported = {std::max(now.entries, reported.entries), std::max(now.bytes, reported.bytes)};
  }
}

void Node::keep(Tier tier, KeyId id, const Served& served, Ref<Resource> resource, Bytes weight,
                const Lifetime& lifetime) {
  Store& store = store_of(tier);
  Slot& slot = store.slots[id];
  store.values[id] = served;
  enlist(slot, id);
  slot.resource = std::move(resource);
  change_level(slot, 1, weight.count, kernel_->now());
  store.cache->store(id, weight, lifetime, kernel_->now());
  collect_departures(store);
  report_memory(Recorder::kEverything);
  report_memory(Recorder::scope_of(tier));
  report_memory(Recorder::scope_of_group(slot.group));
}

void Node::invalidate(Tier tier, KeyId id) {
  Store& store = store_of(tier);
  ++store.slots[id].epoch;
  store.cache->invalidate(id, kernel_->now());
  collect_departures(store);
}

void Node::forget(Tier tier, KeyId id) {
  Store& store = store_of(tier);
  store.cache->forget(id, kernel_->now());
  collect_departures(store);
  store.slots[id].miss = Found::cold;
  if (has_adaptive_ttl_) {
    store.changes[id] = {};
  }
}

void Node::forget(const ResourceKeys::Retired& retired) {
  if (const auto id = known_id(retired.tier, retired.key)) {
    forget(retired.tier, *id);
    if (std::optional<IdsByTable>& by_table = ids_by_table_[retired.tier]) {
      (*by_table)[retired.table->key].erase(*id);
    }
  } else if (retired.key < records_[retired.tier].size()) {
    records_[retired.tier][retired.key] = static_cast<KeyRecord>(Found::cold);
  }
}

// If ids are not reused, the next partition with this key gets a new id, as any new partition does.
void Node::forget_partition(LakeKey key) {
  Store& store = store_of(Tier::partitions);
  if (const auto id = known_id(Tier::partitions, key)) {
    store.idle.push_back(*id);
    take_back_idle_ids(store);
  }
  if (key < records_[Tier::partitions].size()) {
    records_[Tier::partitions][key] = static_cast<KeyRecord>(Found::cold);
  }
}

void Node::restart() {
  for (const Store& store : stores_) {
    for (KeyId id = 0; id < store.slots.size(); ++id) {
      forget(store.slots[id].tier, id);
    }
  }
  for (BigVector<KeyRecord>& records : records_) {
    std::ranges::replace_if(
        records, [](KeyRecord record) { return record < kFirstId; },
        static_cast<KeyRecord>(Found::cold));
  }
}

void Node::apply_departures(Store& store) {
  std::vector<Departure>& departures = store.cache->departures();
  for (const Departure& departure : departures) {
    prefetch_item(store.slots[departure.key]);
    prefetch_item(store.values[departure.key]);
  }
  for (const Departure& departure : departures) {
    const Slot& slot = store.slots[departure.key];
    __builtin_prefetch(store.values[departure.key].value.get());
    __builtin_prefetch(slot.resource.get());
    prefetch_item(records_[slot.tier][slot.key]);
  }
  for (const auto& [id, reason, weight, at] : departures) {
    Slot& slot = store.slots[id];
    change_level(slot, -1, -weight.count, at);
    if (reason == Found::hit) {
      continue;
    }
    slot.miss = reason;
    store.values[id].value.reset();
    if (slot.resource) {
      slot.resource->shrink();
      slot.resource.reset();
    } else if (slot.tier == Tier::partitions) {
      lake_->let_go_of_location(slot.key);
    }
    if (reuses_ids_) {
      store.idle.push_back(id);
    }
  }
  departures.clear();
}

void Node::account(Bin bin, double share) {
  settle();
  for (std::uint32_t group = 0; group < accounts_.size(); ++group) {
    for (const Tier tier : all_of<Tier>()) {
      const double entries = accounts_[group][tier].entries.take_area(kernel_->now());
      const double bytes = accounts_[group][tier].bytes.take_area(kernel_->now());
      if (bin && entries > 0) {
        recorder_->tally(group, tier, *bin)[Count::entry_seconds] += entries * share;
        recorder_->tally(group, tier, *bin)[Count::byte_seconds] += bytes * share;
      }
    }
  }
  for (std::size_t scope = 0; scope < memory_.size(); ++scope) {
    report_memory(scope);
  }
}

}  // namespace lakesim
