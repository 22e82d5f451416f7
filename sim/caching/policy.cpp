#include "sim/caching/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/caching/table_filter.h"
#include "sim/formats/table_formats.h"

namespace lakesim {
namespace {

CachePlan::Budget budget_for(const TierSettings& settings, const SourceLocation& location,
                             std::span<const EvictionPolicy> evictions) {
  const EvictionPolicy& eviction = eviction_named(settings.eviction, evictions);
  if (eviction.needs_future) {
    throw InputError(settings.eviction.location,
                     eviction.name + " needs to know the future, so it runs on key traces only");
  }
  if (settings.capacity.unit == Capacity::Unit::share_of_keys) {
    throw InputError(location,
                     "a capacity in % is for key traces only; give a size such as 256MiB, or a "
                     "number of entries");
  }
  return {settings.capacity, &eviction};
}

// Lays the options that a format or a group has of its own over the rule of one tier.
CachingRule with_own_options(CachingRule rule, Tier tier,
                             const Overlay<GroupRules::Given>& options) {
  const GroupRules::Given given = options.over({std::move(rule)});
  return given.tiers[tier].over(given.rule);
}

bool looks_up(const Policy& policy, TableFormat format, Tier tier) {
  return std::ranges::count(definition_of(format).tiers, tier) > 0 &&
         (tier != Tier::statistics ||
          policy.planning.statistics_for != PlanningRules::StatisticsFor::none);
}

CachePlan::GroupsRules rules_for(const Policy& policy, const Catalog& catalog, TableFormat format) {
  PerTier<CachingRule> usual;
  for (const Tier tier : all_of<Tier>()) {
    usual[tier] = policy.rule_of(format, tier);
  }
  CachePlan::GroupsRules rules(catalog.groups().size(), usual);
  for (const GroupRules& group : policy.tables) {
    PerTier<CachingRule>& of_group =
        rules[catalog.group_named({group.name, group.given.given.location})];
    for (const Tier tier : all_of<Tier>()) {
      of_group[tier] = with_own_options(of_group[tier], tier, group.given);
    }
  }
  const bool is_lacking = std::ranges::count(policy.lacks_formats, format) > 0;
  for (PerTier<CachingRule>& of_group : rules) {
    for (const Tier tier : all_of<Tier>()) {
      of_group[tier].enabled =
          of_group[tier].enabled && !is_lacking && looks_up(policy, format, tier);
    }
  }
  return rules;
}

}  // namespace

void CachingRule::Timetable::declare(Options& options) {
  options.add("every", every, "The period.", {.least = 0.001, .above_zero = true}).required();
  options.add("at", at, "The first time, from the start of the warm-up.");
}

void OwnWriteScopes::read_word(std::string_view word) {
  fill(read_setting<OwnWriteScope>(Setting::of(std::string(word))));
}

void OwnWriteScopes::declare(Options& options) {
  for (const Action action : all_of<Action>()) {
    options.add(name_of(action), (*this)[action], "For this kind of write.");
  }
}

void CachingRule::declare(Options& options) {
  options.add("enabled", enabled, "`false` sends every look-up to its source.");
  options.add(
      "only_tables", only_tables,
      "If given, only Hive tables with these names, or that fit a pattern such as `dw.*`, are "
      "cached. Case, and a catalog before the name, are ignored.");
  freshness.declare(options);
  options.add("coalesce", coalesce,
              "Whether a look-up of a key that is being loaded waits for that load.");
  options.add("cache_missing", cache_missing,
              "Whether the answer that a table, partition or folder does not exist is cached too.");
  options.add("dropped_with_schema", dropped_with_schema,
              "Whether a table's entries in this tier are dropped whenever its schema is loaded.");
  options.add("min_calls", min_calls,
              "The engine makes at least this many calls for each look-up of a table in this "
              "tier, even if the cache has the answer.",
              Limits::between(0, 1000));
  options.add("refresh_every", refresh_every,
              "A background pass reloads every entry this often, partitions in batches. A reload "
              "restarts the TTL.",
              {.least = 0.001, .above_zero = true, .takes_never = true});
  options.add(
      "refresh_idle", refresh_idle,
      "That pass drops, and does not reload, the entries of a table not read for this long.",
      Limits::or_never());
  options.add(
      "invalidate_on", invalidate_on,
      "What removes an entry early. `events`: the metastore's, which `overwrite_in_place` does "
      "not raise. `own_writes`: writes marked `own`, on the one node that made them. `perfect`: "
      "every write, at once, everywhere; a bound that no engine reaches.");
  options.add("own_writes", own_writes,
              "For `invalidate_on: own_writes`, what each kind of write removes: `nothing`; the "
              "entries that it `changed`, which is the default; those and the entry of the "
              "`partition` written; or all entries of the `table`, which is the default for "
              "`refresh_table`.");
  options.add("overlapping_load", overlapping_load,
              "What becomes of a load that was under way when its key was invalidated.");
  options.add("refresh_table", refresh_table,
              "A scheduled `REFRESH TABLE`, which invalidates every entry on every node.");
  options.add(
      "ttl_from", ttl_from,
      "When queries carry TTLs: whether an entry lives by that of the query that loaded it, "
      "that of the query that reads it, or both.");
}

bool CachingRule::invalidates_on(Invalidation signal) const {
  return enabled && std::ranges::find(invalidate_on, signal) != invalidate_on.end();
}

bool CachingRule::discards_overlapping_loads() const {
  return overlapping_load == OverlappingLoad::discard || invalidates_on(Invalidation::perfect);
}

void TierSettings::declare(Options& options) {
  options.add(
      "capacity", capacity,
      "Bytes, with a unit, or else entries. At policy level it is one budget, shared by the "
      "tiers that set none of their own.");
  options.add("eviction", eviction, "Which entry makes room.");
  rule.declare(options);
}

void GroupRules::Given::declare(Options& options) {
  rule.declare(options);
  options.add("tiers", tiers, "Keys for one tier of this group.");
}

void FormatRules::declare(Options& options) {
  for (const TableFormat format : all_of<TableFormat>()) {
    if (format != TableFormat::hive) {
      options.add(name_of(format), (*this)[format], "Options for the tables of this format.");
    }
  }
}

void EventPolling::declare(Options& options) {
  options.add("poll", poll, "How often each node asks for events. Each poll is a metastore call.",
              {.least = 0.001, .above_zero = true});
  options.add("lag", lag, "How long after a write its event can be fetched.");
  options.add("loss", loss, "The share of events that a node never applies.", Limits::fraction());
}

void Policy::declare(Options& options) {
  options.add("preset", preset, "An engine whose defaults fill in every key that is not given.")
      .written_if(false);
  shared.declare(options);
  options.add("tiers", tiers, "A tier inherits each key above that it does not set.");
  options.add("formats", formats,
              "By table format: options that replace the policy's and its tiers'. A group's "
              "options under `tables` replace these in turn.");
  options.add("lacks_formats", lacks_formats,
              "Table formats for which the engine has no known cache. Their tables are not cached, "
              "and the results say so.");
  options.add("tables", tables, "By table group: keys that replace the policy's and its tiers'.");
  options.add("planning", planning, "Which look-ups the engine makes to plan a query.");
  options.add("events", events, "For `invalidate_on: events`.");
  options.add("refresh_threads", refresh_threads, "How many refreshes a node runs at once.");
  options.add("follow_logged_settings", follow_logged_settings,
              "Whether each replayed query's logged ByteHouse `Settings` apply to it.");
  options.add("strictest_in_joins", strictest_in_joins,
              "Whether a join carries one set of settings for all its tables, as in ByteHouse: in "
              "each tier, the shortest TTL of their groups, and no cache if any of them has none.");
  options.add("reader", reader, "Keys that replace those of the scenario's `reader`.");
}

TierSettings Policy::settings_of(Tier tier) const { return tiers[tier].over(shared); }

CachingRule Policy::rule_of(TableFormat format, Tier tier) const {
  CachingRule rule = with_own_options(settings_of(tier).rule, tier, formats[format]);
  rule.enabled = rule.enabled && std::ranges::count(lacks_formats, format) == 0;
  return rule;
}

const EvictionPolicy& eviction_named(const Reference& name,
                                     std::span<const EvictionPolicy> evictions) {
  std::vector<std::string> names;
  for (const EvictionPolicy& eviction : evictions) {
    names.push_back(eviction.name);
  }
  return evictions[at_location(name.location, "eviction",
                               [&] { return index_of_word(name.name, names); })];
}

CachePlan::CachePlan(const Policy& policy, const Workload& workload,
                     std::span<const EvictionPolicy> evictions)
    : policy(&policy),
      formats_of_groups(workload.formats_of_groups()),
      budgets{budget_for(policy.shared, policy.location, evictions)},
      rules(rules_for(policy, workload.catalog(), TableFormat::hive)) {
  for (const Tier tier : all_of<Tier>()) {
    in_use[tier] = definition_of(tier).always_reported ||
                   std::ranges::any_of(all_of<TableFormat>(), [&](TableFormat format) {
                     return workload.has_format(format) && looks_up(policy, format, tier);
                   });
    const TierSettings settings = policy.settings_of(tier);
    const Budget own = budget_for(settings, policy.tiers[tier].given.location, evictions);
    if (policy.tiers[tier].sets("capacity")) {
      budget_of[tier] = budgets.size();
      budgets.push_back(own);
    } else if (own.eviction != budgets.front().eviction && own.capacity != Capacity()) {
      throw InputError(settings.eviction.location,
                       fmt::format("{} shares the policy's capacity, so it cannot have its own "
                                   "eviction; give it a capacity too",
                                   name_of(tier)));
    }
  }
  for (const TableFormat format : all_of<TableFormat>()) {
    if (format != TableFormat::hive && workload.has_format(format)) {
      other_rules[format] = rules_for(policy, workload.catalog(), format);
    }
  }
  for (const Tier tier : all_of<Tier>()) {
    left_out[tier] = tables_left_out(workload.catalog(), rules, tier);
  }
}

void CachePlan::for_each_rule(const std::function<void(const PlacedRule&)>& visit) const {
  for (const TableFormat format : all_of<TableFormat>()) {
    for (std::uint32_t group = 0; group < rules.size(); ++group) {
      for (const Tier tier : all_of<Tier>()) {
        if (formats_of_groups[group][format]) {
          visit({format, group, tier, &rules_of(format)[group][tier]});
        }
      }
    }
  }
}

}  // namespace lakesim
