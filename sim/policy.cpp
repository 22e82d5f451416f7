#include "sim/policy.h"

#include <fmt/format.h>

#include <algorithm>

namespace lakesim {
namespace {

CachePlan::Budget budget_for(const TierSettings& settings, const Place& place,
                             std::span<const EvictionPolicy> evictions) {
  const EvictionPolicy& eviction = eviction_named(settings.eviction, evictions);
  if (eviction.needs_future) {
    throw InputError(settings.eviction.place,
                     eviction.name + " needs to know the future, so it runs on key traces only");
  }
  if (settings.capacity.unit == Capacity::Unit::share_of_keys) {
    throw InputError(place,
                     "a capacity in % is for key traces only; give a size such as 256MiB, or a "
                     "number of entries");
  }
  return {settings.capacity, &eviction};
}

}  // namespace

void CachingRule::Timetable::declare(Keys& keys) {
  keys.add("every", every, "The period.", {.least = 0.001, .above_zero = true}).required();
  keys.add("at", at, "The first time, from the start of the warm-up.");
}

void CachingRule::declare(Keys& keys) {
  keys.add("enabled", enabled, "`false` sends every look-up to its source.");
  freshness.declare(keys);
  keys.add("coalesce", coalesce,
           "Whether a look-up of a key that is being loaded waits for that load.");
  keys.add("refresh_every", refresh_every,
           "A background pass reloads every entry this often, partitions in batches. A reload "
           "restarts the TTL.",
           {.least = 0.001, .above_zero = true, .takes_never = true});
  keys.add("refresh_idle", refresh_idle,
           "That pass drops, and does not reload, the entries of a table not read for this long.",
           Limits::or_never());
  keys.add(
      "invalidate_on", invalidate_on,
      "What removes an entry early. `events`: the metastore's, which `overwrite_in_place` does "
      "not raise. `own_writes`: writes marked `own`, on the one node that made them. `perfect`: "
      "every write, at once, everywhere; a bound that no engine reaches.");
  keys.add("overlapping_load", overlapping_load,
           "What becomes of a load that was under way when its key was invalidated.");
  keys.add("refresh_table", refresh_table,
           "A scheduled `REFRESH TABLE`, which invalidates every entry on every node.");
  keys.add("ttl_from", ttl_from,
           "When queries carry TTLs: whether an entry lives by that of the query that loaded it, "
           "that of the query that reads it, or both.");
}

bool CachingRule::invalidates_on(Invalidation signal) const {
  return enabled && std::ranges::find(invalidate_on, signal) != invalidate_on.end();
}

bool CachingRule::discards_overlapping_loads() const {
  return overlapping_load == OverlappingLoad::discard || invalidates_on(Invalidation::perfect);
}

void TierSettings::declare(Keys& keys) {
  keys.add("capacity", capacity,
           "Bytes, with a unit, or else entries. At policy level it is one budget, shared by the "
           "tiers that set none of their own.");
  keys.add("eviction", eviction, "Which entry makes room.");
  rule.declare(keys);
}

void GroupRules::Given::declare(Keys& keys) {
  rule.declare(keys);
  keys.add("tiers", tiers, "Keys for one tier of this group.");
}

void EventPolling::declare(Keys& keys) {
  keys.add("poll", poll, "How often each node asks for events. Each poll is a metastore call.",
           {.least = 0.001, .above_zero = true});
  keys.add("lag", lag, "How long after a write its event can be fetched.");
  keys.add("loss", loss, "The share of events that a node never applies.", Limits::fraction());
}

void Policy::declare(Keys& keys) {
  keys.add("preset", preset, "An engine whose defaults fill in every key that is not given.")
      .written_if(false);
  shared.declare(keys);
  keys.add("tiers", tiers, "A tier inherits each key above that it does not set.");
  keys.add("tables", tables, "By table group: keys that replace the policy's and its tiers'.");
  keys.add("events", events, "For `invalidate_on: events`.");
  keys.add("refresh_threads", refresh_threads, "How many refreshes a node runs at once.");
  keys.add("follow_logged_settings", follow_logged_settings,
           "Whether each replayed query's logged ByteHouse `Settings` apply to it.");
  keys.add("reader", reader, "Keys that replace those of the scenario's `reader`.");
  bytehouse.declare_bytehouse_names(keys, true);
}

TierSettings Policy::settings_of(Tier tier) const {
  TierSettings settings = tiers[tier].over(shared);
  const QuerySettings::ForTier& named = bytehouse.tiers[tier];
  settings.rule.enabled = named.enabled.value_or(settings.rule.enabled);
  if (named.ttl) {
    settings.rule.freshness.ttl = named.ttl->value;
  }
  return settings;
}

const EvictionPolicy& eviction_named(const Reference& name,
                                     std::span<const EvictionPolicy> evictions) {
  std::vector<std::string> names;
  for (const EvictionPolicy& eviction : evictions) {
    names.push_back(eviction.name);
  }
  return evictions[at_place(name.place, "eviction",
                            [&] { return index_of_word(name.name, names); })];
}

CachePlan::CachePlan(const Policy& policy, const Catalog& catalog,
                     std::span<const EvictionPolicy> evictions)
    : policy(&policy),
      budgets{budget_for(policy.shared, policy.place, evictions)},
      rules(catalog.groups().size()) {
  for (const Tier tier : all_of<Tier>()) {
    const TierSettings settings = policy.settings_of(tier);
    const Budget own = budget_for(settings, policy.tiers[tier].given.place, evictions);
    if (policy.tiers[tier].sets("capacity")) {
      budget_of[tier] = budgets.size();
      budgets.push_back(own);
    } else if (own.eviction != budgets.front().eviction && own.capacity != Capacity()) {
      throw InputError(settings.eviction.place,
                       fmt::format("{} shares the policy's capacity, so it cannot have its own "
                                   "eviction; give it a capacity too",
                                   name_of(tier)));
    }
    for (PerTier<CachingRule>& of_group : rules) {
      of_group[tier] = settings.rule;
    }
  }
  for (const GroupRules& group : policy.tables) {
    PerTier<CachingRule>& of_group =
        rules[catalog.group_named({group.name, group.given.given.place})];
    for (const Tier tier : all_of<Tier>()) {
      const GroupRules::Given given = group.given.over({of_group[tier]});
      of_group[tier] = given.tiers[tier].over(given.rule);
    }
  }
}

}  // namespace lakesim
