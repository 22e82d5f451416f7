#include "sim/caching/node.h"

#include <algorithm>
#include <utility>

namespace lakesim {

Node::Node(int number, const CachePlan& plan, Lake& lake, const Kernel& kernel, Recorder& recorder)
    : number_(number),
      lake_(&lake),
      kernel_(&kernel),
      recorder_(&recorder),
      budget_of_(plan.budget_of),
      accounts_(plan.rules.size()),
      levels_(Recorder::scope_of_group(plan.rules.size())) {
  for (const CachePlan::Budget& budget : plan.budgets) {
    stores_.push_back({budget.eviction->make_cache(budget.capacity)});
  }
}

void Node::ids_of(Tier tier, const Table& table, std::span<const LakeKey> keys,
                  std::span<KeyId> ids) {
  BigVector<KeyId>& known = ids_[tier];
  Store& store = store_of(tier);
  if (const std::size_t count = lake_->key_count(tier); known.size() < count) {
    known.resize(count);
  }
  // The loop uses plain pointers, so that the compiler need not reload each vector's on every turn.
  KeyId* const id_of_key = known.data();
  const Served* values = store.values.data();
  KeyId* id = ids.data();
  for (const LakeKey key : keys) {
    if (id_of_key[key] == 0) [[unlikely]] {
      store.slots.push_back(
          {.key = key, .group = static_cast<std::uint16_t>(table.group), .tier = tier});
      store.values.emplace_back();
      store.cache->grow_to(store.slots.size());
      id_of_key[key] = static_cast<KeyId>(store.slots.size());
      values = store.values.data();
    }
    *id = id_of_key[key] - 1;
    prefetch_item(values[*id++]);
  }
}

std::optional<KeyId> Node::known_id(Tier tier, LakeKey key) const {
  const BigVector<KeyId>& known = ids_[tier];
  return key < known.size() && known[key] != 0 ? std::optional(known[key] - 1) : std::nullopt;
}

void Node::enlist(Slot& slot, KeyId id) {
  if (!std::exchange(slot.listed, true)) {
    accounts_[slot.group][slot.tier].ids.push_back(id);
  }
  if (std::optional<IdsByTable>& by_table = ids_by_table_[slot.tier]) [[unlikely]] {
    (*by_table)[lake_->table_of(slot.tier, slot.key).key].insert(id);
  }
}

std::vector<KeyId> Node::take_ids_of(const Table& table, Tier tier) {
  Store& store = store_of(tier);
  if (!ids_by_table_[tier]) {
    ids_by_table_[tier].emplace();
    for (std::uint32_t group = 0; group < accounts_.size(); ++group) {
      for (const KeyId id : ids_in_use(group, tier)) {
        enlist(store.slots[id], id);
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
  enlist(slot, id);
}

void Node::probe(Tier tier, std::span<const KeyId> ids, Duration max_age, std::span<Found> found) {
  Store& store = store_of(tier);
  store.cache->probe(ids, kernel_->now(), max_age, found);
  collect_departures(store);
}

void Node::settle() {
  for (Store& store : stores_) {
    store.cache->advance_to(kernel_->now());
    collect_departures(store);
  }
}

void Node::keep(Tier tier, KeyId id, const Served& served, Bytes weight, const Lifetime& lifetime) {
  Store& store = store_of(tier);
  Slot& slot = store.slots[id];
  store.values[id] = served;
  enlist(slot, id);
  slot.resource = lake_->resource(tier, slot.key);
  change_level(slot, 1, weight.count, kernel_->now());
  store.cache->store(id, weight, lifetime, kernel_->now());
  collect_departures(store);
  for (const std::size_t scope :
       {Recorder::kEverything, Recorder::scope_of(tier), Recorder::scope_of_group(slot.group)}) {
    recorder_->memory(scope, levels_[scope]);
  }
}

void Node::invalidate(Tier tier, KeyId id) {
  Store& store = store_of(tier);
  ++store.slots[id].epoch;
  store.cache->invalidate(id, kernel_->now());
  collect_departures(store);
}

void Node::forget(Tier tier, KeyId id) {
  Store& store = store_of(tier);
  store.slots[id].loaded_before = false;
  store.slots[id].changes_seen = 0;
  store.cache->forget(id, kernel_->now());
  collect_departures(store);
}

void Node::forget(const ResourceKeys::Retired& retired) {
  if (const auto id = known_id(retired.tier, retired.key)) {
    forget(retired.tier, *id);
    if (std::optional<IdsByTable>& by_table = ids_by_table_[retired.tier]) {
      (*by_table)[retired.table->key].erase(*id);
    }
  }
}

void Node::restart() {
  for (const Store& store : stores_) {
    for (KeyId id = 0; id < store.slots.size(); ++id) {
      forget(store.slots[id].tier, id);
    }
  }
}

void Node::collect_departures(Store& store) {
  std::vector<Departure>& departures = store.cache->departures();
  for (const Departure& departure : departures) {
    prefetch_item(store.slots[departure.key]);
    prefetch_item(store.values[departure.key]);
  }
  for (const Departure& departure : departures) {
    Slot& slot = store.slots[departure.key];
    change_level(slot, -1, -departure.weight.count, departure.at);
    if (!store.cache->holds(departure.key)) {
      store.values[departure.key].value.reset();
      slot.resource.reset();
    }
  }
  departures.clear();
}

void Node::change_level(const Slot& slot, std::int64_t entries, std::int64_t bytes, Time at) {
  Account& account = accounts_[slot.group][slot.tier];
  account.entries.add(entries, at);
  account.bytes.add(bytes, at);
  for (const std::size_t scope : {Recorder::kEverything, Recorder::scope_of(slot.tier),
                                  Recorder::scope_of_group(slot.group)}) {
    levels_[scope].entries += entries;
    levels_[scope].bytes += bytes;
  }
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
  for (std::size_t scope = 0; scope < levels_.size(); ++scope) {
    recorder_->memory(scope, levels_[scope]);
  }
}

}  // namespace lakesim
