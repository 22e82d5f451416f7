// A cache policy, as a scenario describes it, and as it resolves for each tier and table group.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "policies/cache.h"
#include "sim/planning/planning_rules.h"
#include "sim/reading/reader_settings.h"
#include "workloads/tier.h"
#include "workloads/workload.h"
#include "workloads/write_style.h"

namespace lakesim {

enum class Invalidation : std::uint8_t { none, events, own_writes, perfect };
constexpr std::array<std::string_view, 4> names_of(Invalidation /*any*/) {
  return {"none", "events", "own_writes", "perfect"};
}

enum class OverlappingLoad : std::uint8_t { keep, discard };
constexpr std::array<std::string_view, 2> names_of(OverlappingLoad /*any*/) {
  return {"keep", "discard"};
}

enum class TtlFrom : std::uint8_t { both, loader, reader };
constexpr std::array<std::string_view, 3> names_of(TtlFrom /*any*/) {
  return {"both", "loader", "reader"};
}

// Which of a tier's entries the engine drops when it makes a write itself.
enum class OwnWriteScope : std::uint8_t { nothing, changed, partition, table };
constexpr std::array<std::string_view, 4> names_of(OwnWriteScope /*any*/) {
  return {"nothing", "changed", "partition", "table"};
}

struct OwnWriteScopes : EnumArray<Action, std::optional<OwnWriteScope>> {
  // One word sets the scope of every kind of write.
  static constexpr std::array kWords = names_of(OwnWriteScope{});
  void read_word(std::string_view word);
  void declare(Options& options);

  OwnWriteScope of(Action action) const {
    return (*this)[action].value_or(action == Action::refresh_table ? OwnWriteScope::table
                                                                    : OwnWriteScope::changed);
  }
};

// How one tier treats the keys of one table group.
struct CachingRule {
  struct Timetable {
    Duration every{};
    Duration at{};
    void declare(Options& options);
  };

  bool enabled = true;
  std::vector<std::string> only_tables;
  Freshness freshness;
  bool coalesce = true;
  bool cache_missing = false;
  bool dropped_with_schema = false;
  std::int64_t min_calls = 0;
  Duration refresh_every = kNever;
  Duration refresh_idle = kNever;
  std::vector<Invalidation> invalidate_on;
  OwnWriteScopes own_writes{};
  OverlappingLoad overlapping_load = OverlappingLoad::keep;
  std::optional<Timetable> refresh_table;
  TtlFrom ttl_from = TtlFrom::both;

  void declare(Options& options);

  bool invalidates_on(Invalidation signal) const;
  bool discards_overlapping_loads() const;
};

struct TierSettings {
  Capacity capacity;
  Reference eviction{"lru"};
  CachingRule rule;

  void declare(Options& options);
};

template <class T>
struct TierOverlays : PerTier<Overlay<T>> {
  void declare(Options& options) {
    for (const Tier tier : all_of<Tier>()) {
      options.add(name_of(tier), (*this)[tier], "Options for this tier alone.");
    }
  }
};

// What one table group has in place of the policy's own rules.
struct GroupRules {
  struct Given {
    CachingRule rule;
    TierOverlays<CachingRule> tiers;
    void declare(Options& options);
  };

  std::string name;
  Overlay<Given> given;
};

template <>
struct Codec<GroupRules> {
  static void read(const Setting& from, GroupRules& value, const Limits& limits) {
    Codec<Overlay<GroupRules::Given>>::read(from, value.given, limits);
  }
  static Setting write(const GroupRules& value) { return value.given.given; }
  static Shape shape() { return Codec<Overlay<GroupRules::Given>>::shape(); }
};

// What the tables of each format have in place of the policy's own rules, which are Hive's.
struct FormatRules : EnumArray<TableFormat, Overlay<GroupRules::Given>> {
  void declare(Options& options);
};

// How nodes follow the metastore's events.
struct EventPolling {
  Duration poll = std::chrono::seconds(5);
  Duration lag{};
  Share loss;

  void declare(Options& options);
};

struct Policy {
  std::string name;
  SourceLocation location;
  std::optional<Reference> preset;  // Expanded before the policy is read.
  TierSettings shared;
  TierOverlays<TierSettings> tiers;
  FormatRules formats;
  std::vector<TableFormat> lacks_formats;
  Named<GroupRules> tables;
  PlanningRules planning;
  EventPolling events;
  Quota refresh_threads;
  bool follow_logged_settings = false;
  bool strictest_in_joins = false;
  Overlay<ReaderSettings> reader;

  void declare(Options& options);

  // With all that it inherits.
  TierSettings settings_of(Tier tier) const;

  // The same for the tables of one format, before their group's own options.
  CachingRule rule_of(TableFormat format, Tier tier) const;
};

// A policy, worked out for the tables of one workload.
struct CachePlan {
  struct Budget {
    Capacity capacity;
    const EvictionPolicy* eviction;
  };

  using GroupsRules = std::vector<PerTier<CachingRule>>;  // By table group.

  struct PlacedRule {
    TableFormat format;
    std::uint32_t group;
    Tier tier;
    const CachingRule* rule;
  };

  // Throws InputError. `policy` and `evictions` must outlive the plan.
  CachePlan(const Policy& policy, const Workload& workload,
            std::span<const EvictionPolicy> evictions);

  const GroupsRules& rules_of(TableFormat format) const {
    return format == TableFormat::hive ? rules : other_rules[format];
  }

  // Visits the rule of each tier, for each group and each format that its tables have.
  void for_each_rule(const std::function<void(const PlacedRule&)>& visit) const;

  const Policy* policy;
  std::vector<EnumArray<TableFormat, bool>> formats_of_groups;
  std::vector<Budget> budgets;  // Each node has one cache for each.
  PerTier<std::size_t> budget_of{};
  // By table id, whether `only_tables` leaves the table uncached. Empty if it leaves none so.
  PerTier<std::vector<bool>> left_out;
  GroupsRules rules;                                // For Hive tables.
  EnumArray<TableFormat, GroupsRules> other_rules;  // Empty for a format that no table has.
  PerTier<bool> in_use{};                           // Whether queries can look up each tier at all.
};

// Throws InputError, with the nearest name, if there is none.
const EvictionPolicy& eviction_named(const Reference& name,
                                     std::span<const EvictionPolicy> evictions);

}  // namespace lakesim
