#include "experiment/engines/mapping.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <vector>

namespace lakesim {
namespace {

template <class T>
struct PerCache : EnumArray<TableFormat, PerTier<T>> {
  T& of(FormatTier cache) { return (*this)[cache.format][cache.tier]; }
};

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
  if (!effect && std::ranges::any_of(property.turned_on_by, [&](const std::string& other) {
        return effect_of(other).has_value();
      })) {
    effect.emplace();
  }
  return effect;
}

void put_option(Setting& options, const EngineProperty& property, const Setting& value) {
  if (property.caches().empty()) {
    options.put_path(property.option, value);
  }
  for (const FormatTier cache : property.caches()) {
    options.put_path(cache.path_of(property.option), value);
  }
}

// The value of the property's option in the first of `caches` that is on.
Setting option_under(const EngineProperty& property, const std::vector<FormatTier>& caches,
                     const Policy& policy) {
  Setting options;
  if (caches.empty()) {
    options = write_setting(policy);
  } else {
    const auto on = std::ranges::find_if(
        caches, [&](FormatTier cache) { return policy.rule_of(cache.format, cache.tier).enabled; });
    const FormatTier cache = on != caches.end() ? *on : caches.front();
    TierSettings settings = policy.settings_of(cache.tier);
    settings.rule = policy.rule_of(cache.format, cache.tier);
    options = write_setting(settings);
  }
  const Setting* value = options.find_path(property.option);
  return value != nullptr ? *value : Setting();
}

// Every property that the policy has a value for.
Setting all_properties_of(const Engine& engine, const Policy& policy, const FormatList& formats) {
  Setting properties = Setting::map();
  PerCache<const EngineProperty*> turned_off_by{};
  for (const EngineProperty* property : engine.properties(formats)) {
    const std::vector<FormatTier> caches = property->caches(formats);
    const auto all_caches = [&](auto test) {
      return !caches.empty() && std::ranges::all_of(caches, test);
    };
    const bool is_off =
        all_caches([&](FormatTier cache) { return turned_off_by.of(cache) != nullptr; });
    if (is_off && (property->is_switch() || turned_off_by.of(caches.front())->is_switch())) {
      continue;
    }
    const bool turns_off = !is_off && property->can_turn_off() && all_caches([&](FormatTier cache) {
      return !policy.rule_of(cache.format, cache.tier).enabled;
    });
    const Setting value = option_under(*property, caches, policy);
    const Setting* limit = properties.find(property->never_from);
    if (limit != nullptr && value.same_as(write_setting(kNever))) {
      properties.put(property->name, *limit);
    } else if (const auto text = property->write({turns_off, value})) {
      properties.put(property->name, Setting::of(*text));
    }
    for (const FormatTier cache : caches) {
      turned_off_by.of(cache) = turns_off ? property : turned_off_by.of(cache);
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

void require_known_properties(const Engine& engine, const Setting& properties) {
  for (const Setting& given : properties.children) {
    if (engine.find_property(given.name) == nullptr && given.name != kCatalogName) {
      std::vector<std::string> names;
      for (const EngineProperty* property : engine.properties()) {
        names.push_back(property->name);
      }
      throw InputError(given.location, unknown_name(engine.title + " property", given.name, names));
    }
  }
}

bool is_capacity_of_other_format(const EngineProperty& property) {
  return property.option == "capacity" && property.tiers.empty();
}

// A line for each of the block's properties that is among `properties`.
std::vector<std::string> lines_of(const PropertyBlock& block, const PrintedForm& form,
                                  const Setting& properties) {
  std::vector<std::string> catalogs{block.format ? std::string(name_of(*block.format)) : ""};
  if (const Setting* names = properties.find(kCatalogName);
      names != nullptr && !block.declared_by.empty()) {
    catalogs = read_setting<std::vector<std::string>>(*names);
  }
  std::vector<std::string> lines;
  for (const std::string& catalog : catalogs) {
    for (const EngineProperty& property : block.properties) {
      if (const Setting* value = properties.find(property.name)) {
        const std::string name =
            absl::StrReplaceAll(property.written_name(), {{std::string(kCatalogName), catalog}});
        lines.push_back(value->text.empty()
                            ? property.when_empty
                            : fmt::format(fmt::runtime(form.line), fmt::arg("name", name),
                                          fmt::arg("value", value->text)));
      }
    }
  }
  return lines;
}

}  // namespace

MappedOptions options_from_properties(const Engine& engine, const Setting& properties) {
  require_known_properties(engine, properties);
  MappedOptions mapped;
  PerCache<bool> is_off{};
  PerCache<bool> is_decided{};
  for (const EngineProperty* property : engine.properties()) {
    if (properties.find(property->yields_to) != nullptr) {
      continue;
    }
    const std::optional<PropertyEffect> given = effect_under(engine, *property, properties);
    if (given && given->value.kind != Setting::Kind::empty &&
        !is_capacity_of_other_format(*property)) {
      put_option(mapped.options, *property, given->value);
    }
    // A cache is on only if none of its properties, given or not, turns it off.
    const bool turns_off = given.value_or(default_effect(*property)).turns_off;
    for (const FormatTier cache : property->caches()) {
      is_off.of(cache) |= turns_off;
      is_decided.of(cache) |= given && property->can_turn_off();
      mapped.switched_off[cache.tier] |=
          turns_off && property->option == "enabled" && cache.format == TableFormat::hive;
    }
  }
  for (const EngineProperty* property : engine.properties()) {
    for (const FormatTier cache : property->caches()) {
      if (is_decided.of(cache)) {
        mapped.options.put_path(cache.path_of("enabled"), write_setting(!is_off.of(cache)));
      }
      // All formats share a tier's capacity, so the size of a cache that is off must not apply.
      if (is_capacity_of_other_format(*property) && !is_off.of(cache)) {
        const std::optional<PropertyEffect> given = effect_under(engine, *property, properties);
        if (given || is_decided.of(cache)) {
          put_option(mapped.options, *property, given.value_or(default_effect(*property)).value);
        }
      }
    }
  }
  return mapped;
}

Setting properties_from_policy(const Engine& engine, const Policy& policy,
                               const Setting& already_set, const FormatList& formats) {
  Setting properties = all_properties_of(engine, policy, formats);
  for (const EngineProperty* property : engine.properties()) {
    const bool is_needed = property->tuned || already_set.find(property->name) != nullptr;
    if (properties.find(property->name) != nullptr &&
        (already_set.find(property->yields_to) != nullptr ||
         (!is_needed && goes_without_saying(engine, *property, properties)))) {
      properties.erase(property->name);
    }
  }
  if (const Setting* names = already_set.find(kCatalogName)) {
    properties.put(kCatalogName, *names);
  }
  return properties;
}

std::vector<PrintedBlock> printed_blocks(const Engine& engine, const Setting& properties,
                                         const FormatList& formats) {
  std::vector<PrintedBlock> blocks;
  for (const PropertyBlock& block : engine.blocks) {
    std::vector<std::string> passages;
    for (const PrintedForm& form : block.printed_as) {
      const std::vector<std::string> lines = lines_of(block, form, properties);
      if (!lines.empty()) {
        passages.push_back(
            fmt::format("{}{}{}", form.opening, fmt::join(lines, form.separator), form.closing));
      } else if (!block.when_empty.empty()) {
        passages.push_back(form.opening + block.when_empty);
      }
    }
    if (block.concerns(formats) && !passages.empty()) {
      blocks.push_back({block.name, fmt::to_string(fmt::join(passages, "\n"))});
    }
  }
  return blocks;
}

std::string printed_properties(const Engine& engine, const Setting& properties,
                               const FormatList& formats) {
  std::string text;
  for (const PrintedBlock& block : printed_blocks(engine, properties, formats)) {
    text += text.empty() ? "" : "\n";
    text += block.text;
  }
  return text;
}

}  // namespace lakesim
