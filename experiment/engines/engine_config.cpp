#include "experiment/engines/engine_config.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "base/text.h"
#include "experiment/engines/config_syntax.h"
#include "io/input.h"

namespace lakesim {
namespace {

constexpr std::size_t kLargestConfig = 1 << 20;
constexpr std::size_t kMostUnmodelledNames = 100;

std::string trimmed_value(const ConfigEntry& entry) {
  return std::string(absl::StripAsciiWhitespace(entry.value.value_or("")));
}

// The last entry that says what kind of catalog this is, or null.
const ConfigEntry* catalog_type_in(std::span<const ConfigEntry> entries, const Engine& engine) {
  const ConfigEntry* type = nullptr;
  for (const ConfigEntry& entry : entries) {
    if (engine.catalog_type && entry.value && entry.name == engine.catalog_type->property) {
      type = &entry;
    }
  }
  return type;
}

bool names_hive_catalog(const ConfigEntry& type, const Engine& engine) {
  return std::ranges::count(engine.catalog_type->values,
                            absl::AsciiStrToLower(trimmed_value(type))) > 0;
}

// How many of the file's entries are recognisably this engine's.
std::int64_t evidence_for(const Engine& engine, std::string_view text) {
  std::vector<ConfigEntry> entries;
  try {
    entries = config_entries(text, engine.syntax, "");
  } catch (const InputError&) {  // It is not in this engine's syntax.
    return 0;
  }
  const ConfigEntry* type = catalog_type_in(entries, engine);
  if (type != nullptr && !names_hive_catalog(*type, engine)) {
    return 0;
  }
  return std::ranges::count_if(entries, [&](const ConfigEntry& entry) {
    const bool has_prefix = !engine.prefix.empty() && entry.name.starts_with(engine.prefix);
    return &entry == type || has_prefix || engine.find_property(entry.name) != nullptr;
  });
}

// The engines for which the file holds the most evidence, if it holds any.
std::vector<std::string> likeliest_engines(std::string_view text) {
  std::vector<std::string> names;
  std::int64_t most = 1;
  for (const Engine& engine : all_engines()) {
    const std::int64_t evidence = evidence_for(engine, text);
    if (evidence > most) {
      names.clear();
      most = evidence;
    }
    if (evidence == most) {
      names.push_back(engine.name);
    }
  }
  return names;
}

const Engine& engine_told_from(std::string_view text, const std::string& file) {
  const std::vector<std::string> names = likeliest_engines(text);
  if (names.size() != 1) {
    throw InputError(
        {file}, fmt::format("{}; name the engine with --engine, or with `preset` in "
                            "the policy",
                            names.empty() ? "this is no engine's Hive catalog or cache settings"
                                          : fmt::format("these settings could be for {}",
                                                        fmt::join(names, " or "))));
  }
  return engine_named(names.front());
}

// Reading the wrong file as if it set nothing would quietly give the engine's defaults.
void require_file_of(const Engine& engine, std::span<const ConfigEntry> entries,
                     std::string_view text, const std::string& file) {
  if (const ConfigEntry* type = catalog_type_in(entries, engine)) {
    if (!names_hive_catalog(*type, engine)) {
      throw InputError({file, type->line},
                       fmt::format("{} is not {}, so this is not a Hive catalog of {}", type->name,
                                   engine.catalog_type->values.front(), engine.title));
    }
    if (engine.syntax == ConfigSyntax::sql &&
        std::ranges::count_if(entries, [&](const ConfigEntry& entry) {
          return entry.value && entry.name == type->name;
        }) > 1) {
      throw InputError({file, type->line}, "this is a second catalog; give a file with only one");
    }
  }
  if (evidence_for(engine, text) > 0) {
    return;
  }
  if (const std::vector<std::string> others = likeliest_engines(text); !others.empty()) {
    throw InputError({file}, fmt::format("these are settings for {}, not for {}",
                                         fmt::join(others, " or "), engine.name));
  }
  const auto is_assignment = [](const ConfigEntry& entry) {
    return !trimmed_value(entry).empty() && entry.name.find_first_of("._") != std::string::npos &&
           entry.name.find(',') == std::string::npos;
  };
  if (!entries.empty() && std::ranges::none_of(entries, is_assignment)) {
    throw InputError({file}, fmt::format("this holds no settings in {}'s syntax", engine.title));
  }
}

// A modelled property that the entry mentions without setting it, as `--conf NAME=1` does; or null.
const EngineProperty* misplaced_property(const ConfigEntry& entry, const Engine& engine) {
  for (const std::string& text : {entry.name, entry.value.value_or("")}) {
    const auto start = std::ranges::find_if(text, absl::ascii_isalpha);
    const auto end = std::find_if_not(start, text.end(), [](char letter) {
      return absl::ascii_isalnum(letter) || letter == '.' || letter == '_' || letter == '-';
    });
    if (const EngineProperty* property = engine.find_property(std::string(start, end))) {
      return property;
    }
  }
  return nullptr;
}

// It is strict about the form of a name, so that a stray line of a secret is never taken for one.
bool is_other_cache_property(const ConfigEntry& entry, const Engine& engine) {
  const std::string name = absl::AsciiStrToLower(entry.name);
  const auto mentions = [&](const char* word) { return absl::StrContains(name, word); };
  const bool is_plain_name =
      name.size() <= 100 && name.find_first_of("._") != std::string::npos &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-") == std::string::npos;
  const bool concerns_secrets = std::ranges::any_of(
      std::array{"secret", "password", "credential", "token", "access.key", "access-key"},
      mentions);
  return std::ranges::count(engine.not_modelled, entry.name) > 0 ||
         (mentions("cach") && is_plain_name && !concerns_secrets && !trimmed_value(entry).empty());
}

void embed_config(Setting& config, const Engine* engine) {
  if (config.kind == Setting::Kind::text) {
    Setting embedded = write_setting(read_engine_config(config, engine));
    embedded.name = config.name;
    embedded.location = config.location;
    config = embedded;
  }
}

// Embeds the `config` of each policy at or below `setting`.
void embed_configs_below(Setting& setting) {
  if (Setting* config = setting.find("config")) {
    embed_config(*config, engine_of_preset(setting));
  }
  for (Setting& child : setting.children) {
    embed_configs_below(child);
  }
}

// The engine of the policy that a sweep's path names or, if it names none, of the first with one.
const Engine* engine_of_swept_policy(const Setting& policies, const std::string& path) {
  const bool names_policy = path.starts_with("policies.") && !path.starts_with("policies.*.");
  for (const Setting& policy : policies.children) {
    if (names_policy ? path == "policies." + policy.name + ".config"
                     : policy.find("preset") != nullptr) {
      return engine_of_preset(policy);
    }
  }
  return nullptr;
}

}  // namespace

void EngineConfig::declare(Options& options) {
  options.add("from", from, "The name of the file that these settings came from.");
  options.add("engine", engine, "The engine whose settings they are.");
  options.add("properties", properties, "The engine's names, each with a value in its notation.");
  options.add("not_modelled", not_modelled, "The file's other cache settings, for a warning.");
}

EngineConfig parse_engine_config(std::string_view text, const std::string& file,
                                 const Engine* engine) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError({file}, "this is not a text file");
  }
  const Engine& owner = engine != nullptr ? *engine : engine_told_from(text, file);
  const std::vector<ConfigEntry> entries = config_entries(text, owner.syntax, file);
  require_file_of(owner, entries, text, file);

  EngineConfig config{.from = std::filesystem::path(file).filename().string(),
                      .engine = Reference{owner.name}};
  for (const ConfigEntry& entry : entries) {
    if (entry.value && owner.find_property(entry.name) != nullptr) {
      config.properties.put(entry.name, Setting::of(trimmed_value(entry))).location = {file,
                                                                                       entry.line};
    } else if (const EngineProperty* property = misplaced_property(entry, owner)) {
      throw InputError(
          {file, entry.line},
          fmt::format("{} is not set here in {}'s syntax; check the quotes and spaces around it",
                      property->name, owner.title));
    } else if (config.not_modelled.size() < kMostUnmodelledNames &&
               is_other_cache_property(entry, owner) &&
               std::ranges::count(config.not_modelled, entry.name) == 0) {
      config.not_modelled.push_back(entry.name);
    }
  }
  for (const Setting& given : config.properties.children) {
    at_location(given.location, given.name,
                [&] { return owner.find_property(given.name)->read(given.text); });
  }
  return config;
}

const Engine* engine_of_preset(const Setting& policy) {
  const Setting* name = policy.find("preset");
  if (name == nullptr) {
    return nullptr;
  }
  return at_location(name->location, "preset", [&] { return &engine_named(text_of(*name)); });
}

EngineConfig read_engine_config(const Setting& config, const Engine* engine) {
  if (config.kind == Setting::Kind::text) {
    return parse_engine_config(read_text(config.text, kLargestConfig), printable(config.text),
                               engine);
  }
  auto given = read_setting<EngineConfig>(config);
  at_location(config.location, "config", [&] {
    if (config.kind == Setting::Kind::empty) {
      throw InputError("expected the path of the engine's settings file");
    }
    require_map(given.properties);
    if (!given.engine && engine == nullptr) {
      throw InputError("the policy needs a `preset`, to say whose properties these are");
    }
    const Engine& owner = given.engine ? engine_named(given.engine->name) : *engine;
    if (engine != nullptr && &owner != engine) {
      throw InputError(fmt::format("these are settings for {}, but the policy's preset is {}",
                                   owner.name, engine->name));
    }
    given.engine = Reference{owner.name};
  });
  return given;
}

void embed_engine_configs(Setting& scenario) {
  Setting* policies = scenario.find("policies");
  if (policies == nullptr) {
    return;
  }
  embed_configs_below(*policies);
  if (Setting* sweep = scenario.find("sweep")) {
    for (Setting& axis : sweep->children) {
      for (Setting& value : axis.children) {
        if (axis.name == "config" || axis.name.ends_with(".config")) {
          embed_config(value, engine_of_swept_policy(*policies, axis.name));
        } else {
          embed_configs_below(value);
        }
      }
    }
  }
}

}  // namespace lakesim
