#include "experiment/engines/presets.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "experiment/engines/engine.h"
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
void yield_to_policy(Setting& preset_tier, const Setting& policy) {
  const auto gives = [&](const std::string& path) { return policy.find_path(path) != nullptr; };
  const bool waits_for_ttl = preset_tier.find("ttl") != nullptr;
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

}  // namespace

Shape typed_policy_shape() {
  Shape policy = Codec<Policy>::shape();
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
      policy.put_path(fmt::format("tiers.{}.{}", name_of(tier), property.option), value);
    }
  });
}

Setting expand_preset(Setting policy, const Setting* shared_reader) {
  require_known_options(policy);
  replace_property_names(policy);
  const Setting* name = policy.find("preset");
  if (name == nullptr) {
    return policy;
  }
  Setting expanded =
      at_location(name->location, "preset", [&] { return engine_named(text_of(*name)).preset; });
  for (Setting& tier : expanded.find("tiers")->children) {
    yield_to_policy(tier, policy);
  }
  if (shared_reader != nullptr) {
    Setting options = *shared_reader;
    options.erase("preset");
    lay_over(*expanded.find("reader"), options);
  }
  lay_over(expanded, policy);
  for (const Tier tier : all_of<Tier>()) {
    turn_on_for_groups(expanded, tier, policy);
  }
  expanded.name = policy.name;
  return expanded;
}

}  // namespace lakesim
