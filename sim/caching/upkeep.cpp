#include "sim/caching/upkeep.h"

#include <algorithm>
#include <utility>

#include "sim/caching/invalidator.h"

namespace lakesim {
namespace {

// Such an entry still takes up room, but the engine no longer finds it, so no pass brings it back.
bool awaits_purge(const Served& entry, const Freshness& freshness, Time now) {
  return freshness.purge == Purge::lazy && freshness.expire == Expire::after_write &&
         now - entry.fetched_at > freshness.ttl;
}

}  // namespace

Upkeep::Upkeep(World& world, Loader& loader, RandomKey seed) : world_(&world), loader_(&loader) {
  // At a random phase, or the passes would keep step with writes that have a schedule.
  const double phase = Random(seed.with("refresh")).uniform();
  world.caches.for_each_rule([&](const Duty& duty) {
    const CachingRule& rule = *duty.rule;
    if (rule.enabled && rule.refresh_every != kNever) {
      world.kernel.schedule<&Upkeep::refresh_entries>(
          from_seconds(to_seconds(rule.refresh_every) * phase), Phase::expiry, this,
          duties_.size());
    }
    if (rule.enabled && rule.refresh_table) {
      world.kernel.schedule<&Upkeep::refresh_tables>(rule.refresh_table->at, Phase::expiry, this,
                                                     duties_.size());
    }
    duties_.push_back(duty);
  });
  if (const auto& schedule = world.platform.cluster.restarts) {
    restarts_.emplace(*schedule, world.nodes.size(), seed.with("restarts"));
    plan_restart();
  }
}

void Upkeep::refresh_entries(std::uint64_t duty) {
  world_->kernel.schedule<&Upkeep::refresh_entries>(
      world_->kernel.now() + duties_[duty].rule->refresh_every, Phase::expiry, this, duty);
  for (Node& node : world_->nodes) {
    refresh_node(duties_[duty], node);
  }
}

void Upkeep::refresh_node(const Duty& duty, Node& node) {
  node.settle();
  const Node::Store& store = node.store_of(duty.tier);
  std::vector<std::pair<LakeKey, KeyId>> due;  // By table, since a call serves one table.
  for (const KeyId id : node.ids_in_use(duty.group, duty.tier)) {
    if (!store.values[id].value || store.slots[id].load != nullptr) {
      continue;
    }
    const Table& owner = world_->lake.table_of(duty.tier, store.slots[id].key);
    if (owner.format != duty.format ||
        awaits_purge(store.values[id], duty.rule->freshness, world_->kernel.now())) {
      continue;
    }
    const LakeKey table = owner.key;
    if (duty.rule->refresh_idle != kNever &&
        world_->kernel.now() - node.last_read[table] >= duty.rule->refresh_idle) {
      node.invalidate(duty.tier, id);
    } else {
      due.emplace_back(table, id);
    }
  }
  std::ranges::sort(due);
  std::vector<KeyId> ids;
  for (auto entry = due.begin(); entry != due.end(); ids.clear()) {
    Table& table = world_->lake.table_at(entry->first);
    for (; entry != due.end() && entry->first == table.key; ++entry) {
      ids.push_back(entry->second);
    }
    loader_->refresh(loader_->terms_of(node, table, duty.tier), ids);
  }
}

void Upkeep::refresh_tables(std::uint64_t duty) {
  const auto [format, group, tier, rule] = duties_[duty];
  world_->kernel.schedule<&Upkeep::refresh_tables>(
      world_->kernel.now() + rule->refresh_table->every, Phase::expiry, this, duty);
  for (Node& node : world_->nodes) {
    for (const KeyId id : node.ids_in_use(group, tier)) {
      const Node::Store& store = node.store_of(tier);
      const bool is_in_use = store.values[id].value || store.slots[id].load != nullptr;
      if (is_in_use && world_->lake.table_of(tier, store.slots[id].key).format == format) {
        invalidate_entry(node, tier, id, *rule);
      }
    }
  }
}

void Upkeep::plan_restart() {
  if (const auto tick = restarts_->next()) {
    world_->kernel.schedule<&Upkeep::restart>(tick->at, Phase::expiry, this, tick->follower);
  }
}

void Upkeep::restart(std::uint64_t node) {
  world_->nodes[node].restart();
  plan_restart();
}

}  // namespace lakesim
