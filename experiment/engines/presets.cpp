#include "experiment/engines/presets.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "experiment/engines/engine_config.h"
#include "experiment/engines/mapping.h"
#include "sim/caching/policy.h"
#include "workloads/query_settings.h"

namespace lakesim {
namespace {

// Calls `visit` with each engine property whose name works in any policy, and its engine.
template <class Visit>
void for_each_policy_property(Visit visit) {
  for (const Engine& engine : all_engines()) {
    for (const EngineProperty* property : engine.properties()) {
      if (property->in_any_policy) {
        visit(*property, engine);
      }
    }
  }
}

const std::vector<std::string>& policy_option_names() {
  static const std::vector<std::string> kNames = [] {
    const Shape shape = typed_policy_shape();
    std::vector<std::string> names(shape.parts.size());
    std::ranges::transform(shape.parts, names.begin(), &Shape::name);
    return names;
  }();
  return kNames;
}

// Policy itself would refuse a misspelt option, but could not suggest those that it lacks.
void require_known_options(const Setting& policy) {
  for (const Setting& option : policy.children) {
    const bool lacks_space = option.name.find(':') != std::string::npos;
    if (policy.kind == Setting::Kind::map && !lacks_space) {
      Reference{option.name, option.location}.index_in(policy_option_names(), "key");
    }
  }
}

// Maps are merged, except one that names a preset of its own.
void lay_over(Setting& base, const Setting& given) {
  for (const Setting& child : given.children) {
    Setting* beneath = base.find(child.name);
    const bool merges = beneath != nullptr && beneath->kind == Setting::Kind::map &&
                        child.kind == Setting::Kind::map && child.find("preset") == nullptr;
    if (merges) {
      lay_over(*beneath, child);
    } else {
      base.put(child.name, child);
    }
  }
  base.location = given.location;
}

// Removes from one of the preset's tiers whatever would hide an option that the policy gives.
void yield_to_policy(Setting& preset_tier, const Setting& policy, bool is_switched_off) {
  const auto gives = [&](const std::string& path) { return policy.find_path(path) != nullptr; };
  const bool waits_for_ttl = !is_switched_off && preset_tier.find("ttl") != nullptr;
  if (waits_for_ttl && (gives("ttl") || gives("tiers." + preset_tier.name + ".ttl"))) {
    preset_tier.erase("enabled");
  }
  if (gives("capacity")) {  // One shared budget has one eviction policy.
    preset_tier.erase("eviction");
  }
  for (const Setting& option : policy.children) {
    preset_tier.erase(option.name);
  }
}

// An engine's caches for other table formats have settings of their own, so the options of Hive's
// tiers leave them alone. Options for all tiers, and those of `metadata_files`, do replace them,
// but cannot switch on a cache that the engine lacks.
void yield_formats_to_policy(Setting& formats, const Setting& policy) {
  const Setting* enabled = policy.find("enabled");
  const bool switches_off = enabled != nullptr && !read_setting<bool>(*enabled);
  const Setting* own = policy.find_path("tiers.metadata_files");
  for (Setting& format : formats.children) {
    for (Setting& tier : format.find("tiers")->children) {
      for (const Setting& option : policy.children) {
        if (option.name != "enabled" || switches_off) {
          tier.erase(option.name);
        }
      }
      if (own != nullptr && tier.name == own->name) {
        for (const Setting& option : own->children) {
          tier.erase(option.name);
        }
      }
    }
  }
}

// A group's TTL turns a tier on for that group alone. Requires that the policy has been laid over.
void turn_on_for_groups(Setting& expanded, Tier tier, const Setting& policy) {
  const std::string in_tier = fmt::format("tiers.{}.", name_of(tier));
  const auto sets = [&](const Setting& options, const std::string& option) {
    return options.find(option) != nullptr || options.find_path(in_tier + option) != nullptr;
  };
  Setting* groups = expanded.find("tables");
  if (groups == nullptr || sets(policy, "enabled") ||
      expanded.find_path(in_tier + "ttl") == nullptr ||
      expanded.find_path(in_tier + "enabled") == nullptr) {
    return;
  }
  for (Setting& group : groups->children) {
    if (sets(group, "ttl") && !sets(group, "enabled")) {
      group.put_path(in_tier + "enabled", Setting::of("true"));
    }
  }
}

// Where `given`, which is a policy or one of its table groups, sets `option` for all tiers, this
// gives `tier` the value that it would otherwise have had. It is true if that differs.
bool shield_tier(Setting& expanded, const Setting& given, const Setting& engine_options, Tier tier,
                 const std::string& option) {
  const std::string in_tier = fmt::format("tiers.{}.{}", name_of(tier), option);
  if (given.find(option) == nullptr || given.find_path(in_tier) != nullptr) {
    return false;
  }
  const Setting* value = engine_options.find_path(in_tier);
  const Setting usual = write_setting(TierSettings());
  expanded.put_path(in_tier, value != nullptr ? *value : *usual.find(option));
  return !expanded.find_path(in_tier)->same_as(*given.find(option));
}

// Keeps options for all tiers from switching on what the engine cannot do in some of them. It
// returns the options that were thereby left with no effect at all.
std::vector<std::string> keep_to_engine(Setting& expanded, const Setting& policy,
                                        const Engine& engine, const Setting& engine_options) {
  std::vector<std::string> ignored;
  for (const Setting& option : engine.cannot.children) {
    bool is_overruled = false;
    for (const Tier tier : engine.tiers_without(option.name)) {
      is_overruled |= shield_tier(expanded, policy, engine_options, tier, option.name);
      if (const Setting* groups = policy.find("tables")) {
        for (const Setting& group : groups->children) {
          is_overruled |= shield_tier(*expanded.find("tables")->find(group.name), group,
                                      engine_options, tier, option.name);
        }
      }
    }
    if (is_overruled && option.text == "all") {
      ignored.push_back(option.name);
    }
  }
  return ignored;
}

void warn_once(std::vector<std::string>* warnings, const std::string& warning) {
  if (warnings != nullptr && std::ranges::count(*warnings, warning) == 0) {
    warnings->push_back(warning);
  }
}

// Replaces the policy's `config` with the `preset` of its engine, and returns what it says.
MappedOptions take_config(Setting& policy, std::vector<std::string>* warnings) {
  const Setting* given = policy.find("config");
  if (given == nullptr) {
    return {};
  }
  const EngineConfig config = read_engine_config(*given, engine_of_preset(policy));
  policy.erase("config");
  policy.put("preset", Setting::of(config.engine->name));
  if (!config.not_modelled.empty()) {
    warn_once(warnings, printable(fmt::format(
                            "lakesim does not model these cache settings in {}, so the results "
                            "leave them out: {}.",
                            config.from, fmt::join(config.not_modelled, ", "))));
  }
  return options_from_properties(engine_named(config.engine->name), config.properties);
}

}  // namespace

Shape typed_policy_shape() {
  Shape policy = Codec<Policy>::shape();
  Shape config = Codec<std::vector<EngineConfig>>::shape();
  config.name = "config";
  config.help =
      "The engine's own settings file, or one for each catalog, relative to the scenario. It "
      "overrides the `preset`, and the policy's other options override it.";
  policy.parts.insert(policy.parts.begin() + 1, config);
  for_each_policy_property([&](const EngineProperty& property, const Engine& engine) {
    Shape& option = policy.parts.emplace_back(
        property.is_switch() ? Codec<bool>::shape() : Codec<SecondsOrDuration>::shape());
    option.name = property.name;
    option.help = fmt::format("{}'s name for the tier's `{}`.", engine.title, property.option);
  });
  return policy;
}

bool is_policy_option(std::string_view name) {
  return std::ranges::count(policy_option_names(), name) > 0;
}

void replace_property_names(Setting& policy) {
  for_each_policy_property([&](const EngineProperty& property, const Engine& /*engine*/) {
    const Setting* given = policy.find(property.name);
    if (given == nullptr) {
      return;
    }
    Setting value = property.is_switch() ? write_setting(read_setting<bool>(*given))
                                         : write_setting(read_setting<SecondsOrDuration>(*given));
    value.location = given->location;
    policy.erase(property.name);
    for (const Tier tier : property.tiers) {
      policy.put_path(property.path_in(tier), value);
    }
  });
}

Setting expand_preset(Setting policy, const Setting* shared_reader,
                      std::vector<std::string>* warnings) {
  require_known_options(policy);
  replace_property_names(policy);
  const MappedOptions configured = take_config(policy, warnings);
  const Engine* engine = engine_of_preset(policy);
  if (engine == nullptr) {
    return policy;
  }
  Setting engine_options = engine->preset;
  lay_over(engine_options, configured.options);
  Setting expanded = engine_options;
  for (Setting& tier : expanded.find("tiers")->children) {
    yield_to_policy(tier, policy,
                    configured.switched_off[read_setting<Tier>(Setting::of(tier.name))]);
  }
  if (Setting* formats = expanded.find("formats")) {
    yield_formats_to_policy(*formats, policy);
  }
  if (shared_reader != nullptr) {
    Setting options = *shared_reader;
    options.erase("preset");
    lay_over(*expanded.find("reader"), options);
  }
  lay_over(expanded, policy);
  for (const Tier tier : all_of<Tier>()) {
    if (!configured.switched_off[tier]) {
      turn_on_for_groups(expanded, tier, policy);
    }
  }
  for (const std::string& option : keep_to_engine(expanded, policy, *engine, engine_options)) {
    warn_once(warnings, fmt::format("In the policy {}, {} has no effect, because {} cannot do "
                                    "that. To simulate it anyway, set it under `tiers`.",
                                    quote(policy.name), option, engine->title));
  }
  expanded.name = policy.name;
  return expanded;
}

}  // namespace lakesim
