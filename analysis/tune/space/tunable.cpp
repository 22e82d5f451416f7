#include "analysis/tune/space/tunable.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "analysis/predict/key_writers.h"
#include "base/text.h"
#include "sim/formats/table_formats.h"

namespace lakesim {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

bool has_partitions(const Catalog& catalog, const Catalog::Group& group) {
  for (TableId id = group.tables.first; id < group.tables.first + group.tables.count; ++id) {
    const Catalog::Table table = catalog.table(id);
    if (table.shape->partitions > 0 || table.shape->partitioned ||
        (table.logged != nullptr && table.logged->gains_partitions)) {
      return true;
    }
  }
  return false;
}

ParameterUnit unit_of(const Capacity& capacity) {
  return capacity.unit == Capacity::Unit::entries ? ParameterUnit::entries : ParameterUnit::bytes;
}

ParameterUnit unit_of(const EngineProperty& property) {
  if (property.option == "capacity") {
    return property.is_size() ? ParameterUnit::bytes : ParameterUnit::entries;
  }
  return property.unit == PropertyUnit::minutes ? ParameterUnit::minutes : ParameterUnit::seconds;
}

}  // namespace

std::vector<FormatTier> Tunable::caches() const {
  std::vector<FormatTier> all;
  all.reserve(tiers.size() + other_caches.size());
  for (const Tier tier : tiers) {
    all.push_back({format, tier});
  }
  all.insert(all.end(), other_caches.begin(), other_caches.end());
  return all;
}

std::vector<std::string> Tunable::paths_of(std::string_view option_name) const {
  std::vector<std::string> paths;
  if (tiers.empty()) {
    paths.emplace_back(option_name);
  }
  for (const FormatTier cache : caches()) {
    paths.push_back((group.empty() ? "" : "tables." + group + ".") + cache.path_of(option_name));
  }
  return paths;
}

FormatList formats_in(const Workload& workload) {
  FormatList formats = all_formats();
  std::erase_if(formats, [&](TableFormat format) {
    return std::ranges::none_of(workload.formats_of_groups(),
                                [&](const auto& of_group) { return of_group[format]; });
  });
  return formats;
}

std::vector<Tunable> tunables_of_engine(const Engine& engine, const FormatList& formats) {
  const std::vector<const EngineProperty*> properties = engine.properties(formats);
  std::vector<Tunable> tunables;
  for (const EngineProperty* property : properties) {
    if (!property->tuned || property->is_switch()) {
      continue;
    }
    const std::vector<FormatTier> caches = property->caches(formats);
    const bool has_switch = std::ranges::any_of(properties, [&](const EngineProperty* other) {
      return other->tuned && other->is_switch() && other->caches(formats) == caches;
    });
    Tunable& tunable = tunables.emplace_back(
        Tunable{.name = property->name,
                .option = property->option,
                .unit = unit_of(*property),
                .can_be_off = property->option == "ttl" && (has_switch || property->can_turn_off()),
                .can_be_endless = property->negative == SpecialValue::never ||
                                  property->zero == SpecialValue::never,
                .format = caches.front().format});
    for (const FormatTier cache : caches) {
      if (cache.format == tunable.format) {
        tunable.tiers.push_back(cache.tier);
      } else {
        tunable.other_caches.push_back(cache);
      }
    }
  }
  return tunables;
}

std::vector<Tunable> tunables_of_policy(const Variant& variant,
                                        const std::vector<std::string>& only) {
  const Policy& policy = variant.scenario.policies.front();
  std::vector<Tunable> tunables;
  std::vector<Tier> tiers;
  std::ranges::copy_if(all_of<Tier>(), std::back_inserter(tiers),
                       [&](Tier tier) { return variant.model.caches.front().in_use[tier]; });
  for (const Tier tier : tiers) {
    tunables.push_back({.name = fmt::format("tiers.{}.ttl", name_of(tier)),
                        .option = "ttl",
                        .tiers = {tier},
                        .can_be_off = true,
                        .can_be_endless = true,
                        .is_for_all_formats = true});
  }
  bool shares = false;
  for (const Tier tier : tiers) {
    const std::string word = fmt::format("{}.capacity", name_of(tier));
    if (policy.tiers[tier].sets("capacity") || std::ranges::count(only, word) > 0) {
      tunables.push_back({"tiers." + word,
                          "capacity",
                          {tier},
                          unit_of(policy.settings_of(tier).capacity),
                          false,
                          true});
    } else {
      shares = true;
    }
  }
  if (shares) {
    tunables.push_back({"capacity", "capacity", {}, unit_of(policy.shared.capacity), false, true});
  }
  return tunables;
}

std::vector<Account> accounts_of(const Tunable& tunable, const Workload& workload) {
  std::vector<Account> accounts;
  const std::vector<Catalog::Group>& groups = workload.catalog().groups();
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    for (const FormatTier cache : tunable.caches()) {
      const bool has_format =
          tunable.is_for_all_formats || workload.formats_of_groups()[group][cache.format];
      if (has_format && (tunable.group.empty() || tunable.group == groups[group].settings.name) &&
          std::ranges::count(accounts, Account{group, cache.tier}) == 0) {
        accounts.push_back({group, cache.tier});
      }
    }
  }
  return accounts;
}

bool has_keys_in(const Tunable& tunable, std::uint32_t group, const Workload& workload) {
  const Catalog& catalog = workload.catalog();
  const Tier tier = tunable.tiers.front();
  const bool needs_partitions = tier == Tier::partition_names || tier == Tier::partitions;
  return std::ranges::any_of(all_of<TableFormat>(),
                             [&](TableFormat format) {
                               return workload.formats_of_groups()[group][format] &&
                                      std::ranges::count(definition_of(format).tiers, tier) > 0;
                             }) &&
         (!needs_partitions || has_partitions(catalog, catalog.groups()[group]));
}

bool word_covers(const std::string& word, const Tunable& tunable) {
  const std::string kind = tunable.option == "capacity" ? tunable.option : "ttl";
  std::vector<std::string> words{"none", "ttl", "capacity"};
  bool covers = word == kind;
  for (const Tier tier : all_of<Tier>()) {
    const std::string name(name_of(tier));
    words.insert(words.end(), {name, name + ".ttl", name + ".capacity"});
    covers = covers || (std::ranges::count(tunable.tiers, tier) > 0 &&
                        (word == name || word == fmt::format("{}.{}", name, kind)));
  }
  Reference{word, {"--only"}}.index_in(words, "setting");
  return covers;
}

std::optional<double> amount_under(const Tunable& tunable, const Variant& variant) {
  const Policy& policy = variant.scenario.policies.front();
  if (tunable.option == "capacity") {
    const Capacity capacity = tunable.tiers.empty()
                                  ? policy.shared.capacity
                                  : policy.settings_of(tunable.tiers.front()).capacity;
    if (capacity.unit == Capacity::Unit::unlimited) {
      return kNoLimit;
    }
    return unit_of(capacity) == tunable.unit ? std::optional<double>(capacity.amount)
                                             : std::nullopt;
  }
  double least = kNoLimit;
  for (const Tier tier : tunable.tiers) {
    const CachingRule rule =
        tunable.group.empty()
            ? policy.rule_of(tunable.format, tier)
            : variant.model.caches.front()
                  .rules[variant.model.workload.catalog().group_named({tunable.group})][tier];
    const Duration time =
        tunable.option == "ttl" ? rule.freshness.ttl : rule.freshness.refresh_after;
    least = std::min(least, tunable.option == "ttl" && !rule.enabled ? 0
                            : time == kNever                         ? kNoLimit
                                                                     : to_seconds(time));
  }
  return least;
}

bool is_exercised(const Tunable& tunable, const Cell& cell) {
  if (cell.overloaded) {
    return true;
  }
  return tunable.tiers.empty() || std::ranges::any_of(tunable.tiers, [&](Tier tier) {
           const auto row = std::ranges::find(cell.tiers, name_of(tier), &Row::name);
           return row != cell.tiers.end() && (*row)["lookups"].value > 0;
         });
}

bool is_superseded(const Tunable& tunable, const Variant& variant) {
  const auto reaches = [&](Action action) {
    return std::ranges::any_of(tunable.caches(), [&](FormatTier cache) {
      // Every commit moves an Iceberg or Delta table's pointer.
      const bool is_pointer = cache == FormatTier{TableFormat::iceberg, Tier::schema} ||
                              cache == FormatTier{TableFormat::delta, Tier::files};
      return is_pointer || supersedes(action, cache.tier, true) ||
             supersedes(action, cache.tier, false);
    });
  };
  const Trace* trace = variant.model.workload.trace();
  const auto is_logged = [&](Action action) {
    return trace != nullptr && trace->facts().writes[action] > 0 && reaches(action);
  };
  const auto is_streamed = [&](const WriteStream& stream) {
    return (reaches(stream.style.action) || stream.style.retention != kNever) &&
           (tunable.group.empty() ||
            std::ranges::count(stream.tables, tunable.group, &Reference::name) > 0);
  };
  return std::ranges::any_of(all_of<Action>(), is_logged) ||
         std::ranges::any_of(variant.scenario.writes, is_streamed);
}

bool has_writes(const Model& model) {
  return model.workload.reach_of_logs().any ||
         std::ranges::any_of(model.scenario->writes, [&](const WriteStream& stream) {
           return model.workload.rate_of(stream).per_second > 0 || stream.schedule.at;
         });
}

void require_judgeable(const std::string& path, const Variant& variant, const Cell& cell) {
  const SourceLocation location{"--vary " + quote(path)};
  const std::string key = path.substr(path.rfind('.') + 1);
  if ((key.ends_with("ttl") || key.starts_with("refresh_")) && !has_writes(variant.model)) {
    throw InputError(location, kNoWrites);
  }
  for (const Tier tier : all_of<Tier>()) {
    if (path.find(fmt::format("tiers.{}.", name_of(tier))) != std::string::npos &&
        !is_exercised({.tiers = {tier}}, cell)) {
      throw InputError(location, fmt::format("no query looks up {}", name_of(tier)));
    }
  }
}

double longest_testable_ttl(const Period& period, bool can_go_stale) {
  const Duration longest = can_go_stale
                               ? std::max(std::min(period.start, period.length), period.length / 4)
                               : period.length;
  return to_seconds(round_time_up_to(longest));
}

}  // namespace lakesim
