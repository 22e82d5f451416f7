#include "experiment/engines/mapping.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <vector>

namespace lakesim {
namespace {

std::optional<PropertyEffect> given_effect(const Engine& engine, const EngineProperty& property,
                                           const Setting& properties) {
  std::vector<std::string> names{property.name};
  names.insert(names.end(), property.other_names.begin(), property.other_names.end());
  for (const std::string& name : names) {
    if (const Setting* given = properties.find(name)) {
      PropertyEffect effect =
          at_location(given->location, name, [&] { return property.read(text_of(*given)); });
      effect.value.location = given->location;
      const bool is_unset = !effect.turns_off && effect.value.kind == Setting::Kind::empty;
      if (!is_unset || property.falls_back_to.empty()) {
        return effect;
      }
    }
  }
  if (property.falls_back_to.empty()) {
    return std::nullopt;
  }
  return given_effect(engine, *engine.find_property(property.falls_back_to), properties);
}

PropertyEffect default_effect(const EngineProperty& property) {
  return property.default_value ? property.read(*property.default_value) : PropertyEffect();
}

// What `properties` make of `property`, or nothing if they leave it at its default.
std::optional<PropertyEffect> effect_under(const Engine& engine, const EngineProperty& property,
                                           const Setting& properties) {
  std::optional<PropertyEffect> effect = given_effect(engine, property, properties);
  const auto effect_of = [&](const std::string& other) {
    return other.empty() ? std::nullopt
                         : given_effect(engine, *engine.find_property(other), properties);
  };
  const auto time_of = [](const PropertyEffect& of) { return parse<Duration>(of.value.text); };
  if (const auto floor = effect_of(property.at_least);
      floor && time_of(*floor) > time_of(effect.value_or(default_effect(property)))) {
    effect = floor;
  }
  if (const auto limit = effect_of(property.never_from);
      limit && effect && time_of(*effect) >= time_of(*limit)) {
    effect->value = write_setting(kNever);
  }
  return effect;
}

void put_option(Setting& options, const EngineProperty& property, const Setting& value) {
  if (property.tiers.empty()) {
    options.put_path(property.option, value);
  }
  for (const Tier tier : property.tiers) {
    options.put_path(property.path_in(tier), value);
  }
}

// The value of the property's option in the first of its tiers that is cached.
Setting option_under(const EngineProperty& property, const Policy& policy) {
  const auto cached = std::ranges::find_if(
      property.tiers, [&](Tier tier) { return policy.settings_of(tier).rule.enabled; });
  const Setting options = property.tiers.empty()
                              ? write_setting(policy)
                              : write_setting(policy.settings_of(
                                    cached != property.tiers.end() ? *cached : property.tiers[0]));
  const Setting* value = options.find_path(property.option);
  return value != nullptr ? *value : Setting();
}

// Every property that the policy has a value for.
Setting all_properties_of(const Engine& engine, const Policy& policy) {
  Setting properties = Setting::map();
  PerTier<const EngineProperty*> turned_off_by{};
  for (const EngineProperty* property : engine.properties()) {
    const auto all_tiers = [&](auto test) {
      return !property->tiers.empty() && std::ranges::all_of(property->tiers, test);
    };
    const bool is_off = all_tiers([&](Tier tier) { return turned_off_by[tier] != nullptr; });
    if (is_off && (property->is_switch() || turned_off_by[property->tiers[0]]->is_switch())) {
      continue;
    }
    const bool turns_off = !is_off && property->can_turn_off() && all_tiers([&](Tier tier) {
      return !policy.settings_of(tier).rule.enabled;
    });
    const Setting value = option_under(*property, policy);
    const Setting* limit = properties.find(property->never_from);
    if (limit != nullptr && value.same_as(write_setting(kNever))) {
      properties.put(property->name, *limit);
    } else if (const auto text = property->write({turns_off, value})) {
      properties.put(property->name, Setting::of(*text));
    }
    for (const Tier tier : property->tiers) {
      turned_off_by[tier] = turns_off ? property : turned_off_by[tier];
    }
  }
  return properties;
}

// Whether the engine would behave the same if `property` were left out of `properties`.
bool goes_without_saying(const Engine& engine, const EngineProperty& property,
                         const Setting& properties) {
  const PropertyEffect effect = property.read(properties.find(property.name)->text);
  const PropertyEffect usual = default_effect(property);
  Setting others = properties;
  others.erase(property.name);
  if (!property.at_least.empty() || !property.falls_back_to.empty()) {
    const auto otherwise = effect_under(engine, property, others).value_or(usual);
    return effect_under(engine, property, properties)
        .value_or(usual)
        .value.same_as(otherwise.value);
  }
  const bool replaces_another =
      std::ranges::count(engine.properties(), property.name, &EngineProperty::yields_to) > 0;
  return replaces_another ||
         (effect.turns_off == usual.turns_off && effect.value.same_as(usual.value));
}

}  // namespace

MappedOptions options_from_properties(const Engine& engine, const Setting& properties) {
  for (const Setting& given : properties.children) {
    if (engine.find_property(given.name) == nullptr) {
      std::vector<std::string> names;
      for (const EngineProperty* property : engine.properties()) {
        names.push_back(property->name);
      }
      throw InputError(given.location, unknown_name(engine.title + " property", given.name, names));
    }
  }
  MappedOptions mapped;
  PerTier<bool> is_off{};
  PerTier<bool> is_decided{};
  for (const EngineProperty* property : engine.properties()) {
    if (properties.find(property->yields_to) != nullptr) {
      continue;
    }
    const std::optional<PropertyEffect> given = effect_under(engine, *property, properties);
    if (given && given->value.kind != Setting::Kind::empty) {
      put_option(mapped.options, *property, given->value);
    }
    // A tier is cached only if none of its properties, given or not, turns it off.
    const bool turns_off = given.value_or(default_effect(*property)).turns_off;
    for (const Tier tier : property->tiers) {
      is_off[tier] |= turns_off;
      is_decided[tier] |= given && property->can_turn_off();
      mapped.switched_off[tier] |= turns_off && property->option == "enabled";
    }
  }
  for (const Tier tier : all_of<Tier>()) {
    if (is_decided[tier]) {
      mapped.options.put_path(fmt::format("tiers.{}.enabled", name_of(tier)),
                              write_setting(!is_off[tier]));
    }
  }
  return mapped;
}

Setting properties_from_policy(const Engine& engine, const Policy& policy,
                               const Setting& already_set) {
  Setting properties = all_properties_of(engine, policy);
  for (const EngineProperty* property : engine.properties()) {
    const bool is_needed = property->tuned || already_set.find(property->name) != nullptr;
    if (properties.find(property->name) != nullptr &&
        (already_set.find(property->yields_to) != nullptr ||
         (!is_needed && goes_without_saying(engine, *property, properties)))) {
      properties.erase(property->name);
    }
  }
  return properties;
}

std::string printed_properties(const Engine& engine, const Setting& properties) {
  std::vector<std::string> passages;
  for (const PropertyBlock& block : engine.blocks) {
    for (const PrintedForm& form : block.printed_as) {
      std::vector<std::string> lines;
      for (const EngineProperty& property : block.properties) {
        if (const Setting* value = properties.find(property.name)) {
          lines.push_back(value->text.empty() ? property.when_empty
                                              : fmt::format(fmt::runtime(form.line),
                                                            fmt::arg("name", property.name),
                                                            fmt::arg("value", value->text)));
        }
      }
      if (!lines.empty()) {
        passages.push_back(
            fmt::format("{}{}{}", form.opening, fmt::join(lines, form.separator), form.closing));
      }
    }
  }
  return fmt::to_string(fmt::join(passages, "\n"));
}

}  // namespace lakesim
