#include "experiment/engines/engine_config.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>

#include "base/text.h"
#include "experiment/engines/config_catalogs.h"
#include "experiment/engines/config_syntax.h"
#include "io/input.h"

namespace lakesim {
namespace {

constexpr std::size_t kLargestConfig = 1 << 20;
constexpr std::size_t kMostUnmodelledNames = 100;

std::string trimmed_value(const ConfigEntry& entry) {
  return std::string(absl::StripAsciiWhitespace(entry.value.value_or("")));
}

struct ConfigText {
  std::string text;
  std::string file;
};

// How many of the file's entries are recognisably this engine's.
std::int64_t evidence_for(const Engine& engine, std::string_view text) {
  std::vector<ConfigEntry> entries;
  try {
    entries = config_entries(text, engine.syntax, "");
  } catch (const InputError&) {  // It is not in this engine's syntax.
    return 0;
  }
  const ConfigCatalogs catalogs(engine, entries, text);
  if (catalogs.type() != nullptr && catalogs.blocks_of_type().empty()) {
    return 0;
  }
  return std::ranges::count_if(entries, [&](const ConfigEntry& entry) {
    const bool has_prefix = !engine.prefix.empty() && entry.name.starts_with(engine.prefix);
    return &entry == catalogs.type() || has_prefix || catalogs.is_modelled(entry);
  });
}

// The engines for which the files hold the most evidence, if they hold any.
std::vector<std::string> likeliest_engines(std::span<const ConfigText> files) {
  std::vector<std::string> names;
  std::int64_t most = 1;
  for (const Engine& engine : all_engines()) {
    std::int64_t evidence = 0;
    for (const ConfigText& file : files) {
      evidence += evidence_for(engine, file.text);
    }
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

const Engine& engine_told_from(std::span<const ConfigText> files) {
  const std::vector<std::string> names = likeliest_engines(files);
  if (names.size() != 1) {
    throw InputError(
        {files.front().file},
        fmt::format("{}; name the engine with --engine, or with `preset` in the policy",
                    names.empty()
                        ? "this is no engine's lake catalog or cache settings"
                        : fmt::format("these settings could be for {}", fmt::join(names, " or "))));
  }
  return engine_named(names.front());
}

void require_one_known_catalog(const Engine& engine, const ConfigCatalogs& catalogs,
                               std::span<const ConfigEntry> entries, const std::string& file) {
  const ConfigEntry* type = catalogs.type();
  if (type == nullptr) {
    return;
  }
  if (catalogs.blocks_of_type().empty()) {
    std::vector<std::string> known;
    for (const PropertyBlock& block : engine.blocks) {
      if (!block.catalog_types.empty()) {
        known.push_back(block.catalog_types.front());
      }
    }
    throw InputError({file, type->line},
                     fmt::format("{} is not {}, so lakesim knows no cache of this {} catalog",
                                 type->name, fmt::join(known, " or "), engine.title));
  }
  if (std::ranges::any_of(entries, [&](const ConfigEntry& entry) {
        return &entry != type && entry.value && entry.name == type->name &&
               (engine.syntax == ConfigSyntax::sql || trimmed_value(entry) != trimmed_value(*type));
      })) {
    throw InputError({file, type->line},
                     "this is a second catalog; give each in a file of its own");
  }
}

// Reading the wrong file as if it set nothing would quietly give the engine's defaults.
void require_file_of(const Engine& engine, std::span<const ConfigEntry> entries,
                     const ConfigText& source) {
  const std::string& file = source.file;
  if (evidence_for(engine, source.text) > 0) {
    return;
  }
  if (const std::vector<std::string> others = likeliest_engines({&source, 1}); !others.empty()) {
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

// A modelled property that the entry mentions without setting it, as `--conf NAME=1` does.
std::optional<std::string> misplaced_property(const ConfigEntry& entry,
                                              const ConfigCatalogs& catalogs) {
  if (entry.value && catalogs.is_modelled(entry)) {  // It is set, if only for another catalog.
    return std::nullopt;
  }
  for (const std::string& text : {entry.name, entry.value.value_or("")}) {
    const auto start = std::ranges::find_if(text, absl::ascii_isalpha);
    const auto end = std::find_if_not(start, text.end(), [](char letter) {
      return absl::ascii_isalnum(letter) || letter == '.' || letter == '_' || letter == '-';
    });
    if (std::string name(start, end); catalogs.is_modelled({.name = name})) {
      return name;
    }
  }
  return std::nullopt;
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

// Gathers the settings of one engine from its files.
class ConfigReader {
 public:
  explicit ConfigReader(const Engine& engine)
      : engine_(&engine), config_{.from = "", .engine = Reference{engine.name}} {}

  void read(const ConfigText& source) {
    const std::string& file = source.file;
    const std::vector<ConfigEntry> entries = config_entries(source.text, engine_->syntax, file);
    const ConfigCatalogs catalogs(*engine_, entries, source.text);
    require_one_known_catalog(*engine_, catalogs, entries, file);
    require_file_of(*engine_, entries, source);
    for (const PropertyBlock* block : catalogs.blocks_of_type()) {
      if (const auto [earlier, is_new] = file_of_.try_emplace(block, file); !is_new) {
        throw InputError(
            {file, catalogs.type()->line},
            fmt::format("{} is the same kind of catalog; give one for each table format",
                        earlier->second));
      }
    }
    Setting properties;
    for (const ConfigEntry& entry : entries) {
      take(entry, catalogs, file, properties);
    }
    for (const Setting& given : properties.children) {
      at_location(given.location, given.name,
                  [&] { return engine_->find_property(given.name)->read(given.text); });
    }
    if (const std::vector<std::string> names = catalogs.catalog_names(file); !names.empty()) {
      properties.put(kCatalogName, write_setting(names)).location = {file};
    }
    merge(properties);
    config_.from += config_.from.empty() ? "" : ", ";
    config_.from += std::filesystem::path(file).filename().string();
  }

  const EngineConfig& config() const { return config_; }

 private:
  void take(const ConfigEntry& entry, const ConfigCatalogs& catalogs, const std::string& file,
            Setting& properties) {
    if (const auto name = misplaced_property(entry, catalogs)) {
      throw InputError(
          {file, entry.line},
          fmt::format("{} is not set here in {}'s syntax; check the quotes and spaces around it",
                      *name, engine_->title));
    }
    const std::vector<std::string> names = catalogs.properties_set_by(entry);
    for (const std::string& name : names) {
      properties.put(name, Setting::of(trimmed_value(entry))).location = {file, entry.line};
    }
    if (names.empty() && config_.not_modelled.size() < kMostUnmodelledNames &&
        is_other_cache_property(entry, *engine_) &&
        std::ranges::count(config_.not_modelled, entry.name) == 0) {
      config_.not_modelled.push_back(entry.name);
    }
  }

  void merge(const Setting& properties) {
    for (const Setting& given : properties.children) {
      const Setting* earlier = config_.properties.find(given.name);
      if (earlier != nullptr && !earlier->same_as(given)) {
        throw InputError(given.location,
                         fmt::format("{} has another value in {}; give it in only one file",
                                     given.name, earlier->location.file));
      }
      config_.properties.put(given.name, given);
    }
  }

  const Engine* engine_;
  EngineConfig config_;
  std::map<const PropertyBlock*, std::string> file_of_;  // For each catalog read so far.
};

EngineConfig parse_config_texts(std::span<const ConfigText> files, const Engine* engine) {
  for (const ConfigText& source : files) {
    if (source.text.find('\0') != std::string::npos) {
      throw InputError({source.file}, "this is not a text file");
    }
  }
  ConfigReader reader(engine != nullptr ? *engine : engine_told_from(files));
  for (const ConfigText& source : files) {
    reader.read(source);
  }
  return reader.config();
}

bool names_files(const Setting& config) {
  return config.kind == Setting::Kind::text || config.kind == Setting::Kind::list;
}

void embed_config(Setting& config, const Engine* engine) {
  if (names_files(config)) {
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
  options.add("from", from, "The names of the files that these settings came from.");
  options.add("engine", engine, "The engine whose settings they are.");
  options.add("properties", properties, "The engine's names, each with a value in its notation.");
  options.add("not_modelled", not_modelled, "The file's other cache settings, for a warning.");
}

EngineConfig parse_engine_config(std::string_view text, const std::string& file,
                                 const Engine* engine) {
  const ConfigText source{std::string(text), file};
  return parse_config_texts({&source, 1}, engine);
}

const Engine* engine_of_preset(const Setting& policy) {
  const Setting* name = policy.find("preset");
  if (name == nullptr) {
    return nullptr;
  }
  return at_location(name->location, "preset", [&] { return &engine_named(text_of(*name)); });
}

EngineConfig read_engine_config(const Setting& config, const Engine* engine) {
  if (names_files(config)) {
    std::vector<ConfigText> files;
    for (const std::string& path : read_setting<std::vector<std::string>>(config)) {
      files.push_back({read_text(path, kLargestConfig), printable(path)});
    }
    if (files.empty()) {
      throw InputError(config.location, "config: expected the path of the engine's settings file");
    }
    return parse_config_texts(files, engine);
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
