#include "experiment/engines/engine.h"

#include <algorithm>
#include <utility>

#include "io/yaml.h"

namespace lakesim {
namespace {

// The name and the text of each engine's file.
std::vector<std::pair<std::string, std::string>> engine_files() {
  return {
#include "presets.inc"
  };
}

}  // namespace

void PrintedForm::declare(Options& options) {
  options.add("opening", opening, "The text before the first property.");
  options.add("line", line, "One property.").required();
  options.add("separator", separator, "The text between two properties.");
  options.add("closing", closing, "The text after the last property.");
}

void PropertyBlock::declare(Options& options) {
  options.add("format", format, "The table format that it concerns, if only one.");
  options.add("catalog_types", catalog_types, "The kinds of catalog that take these properties.");
  options.add("declared_by", declared_by, "The property that declares a catalog by name.");
  options.add("printed_as", printed_as, "Each of these forms is printed.").required();
  options.add("when_empty", when_empty, "What is printed if there is nothing to set.");
  options.add("properties", properties, "By name, in the order in which they apply.").required();
}

bool PropertyBlock::concerns(const FormatList& formats) const {
  return !format || std::ranges::count(formats, *format) > 0;
}

void Engine::declare(Options& options) {
  options.add("title", title, "The engine's name in a sentence.").required();
  options.add("preset", preset, "The engine's defaults, as a policy.").required();
  options.add("cannot", cannot, "Options, each with the tiers that cannot have it.");
  options.add("syntax", syntax, "The grammar of its settings file.");
  options.add("catalog_type", catalog_type, "The property that gives the kind of a catalog.");
  options.add("prefix", prefix, "What the names of all its properties start with.");
  options.add("blocks", blocks, "Its properties, by where they are set.").required();
  options.add("takes_settings_by_query", takes_settings_by_query,
              "Whether each query can carry its own TTLs.");
  options.add("not_modelled", not_modelled, "Cache properties to warn of.");
}

std::vector<const EngineProperty*> Engine::properties(const FormatList& formats) const {
  std::vector<const EngineProperty*> all;
  for (const PropertyBlock& block : blocks) {
    for (const EngineProperty& property : block.properties) {
      if (block.concerns(formats) &&
          (property.caches().empty() || !property.caches(formats).empty())) {
        all.push_back(&property);
      }
    }
  }
  return all;
}

const EngineProperty* Engine::find_property(std::string_view property) const {
  for (const EngineProperty* each : properties()) {
    if (each->name == property || std::ranges::count(each->other_names, property) > 0) {
      return each;
    }
  }
  return nullptr;
}

std::vector<Tier> Engine::tiers_without(std::string_view option) const {
  const Setting* tiers = cannot.find(option);
  if (tiers == nullptr) {
    return {};
  }
  constexpr auto kAll = all_of<Tier>();
  return tiers->text == "all" ? std::vector(kAll.begin(), kAll.end())
                              : read_setting<std::vector<Tier>>(*tiers);
}

const std::vector<Engine>& all_engines() {
  static const std::vector<Engine> kEngines = [] {
    std::vector<Engine> engines;
    for (const auto& [name, text] : engine_files()) {
      engines.push_back(read_setting<Engine>(parse_yaml(text, "the preset " + name, false)));
      engines.back().name = name;
    }
    return engines;
  }();
  return kEngines;
}

// Every command needs the names as it starts, so this parses no file.
std::vector<std::string> engine_names() {
  std::vector<std::string> names;
  for (const auto& [name, text] : engine_files()) {
    names.push_back(name);
  }
  return names;
}

const Engine& engine_named(std::string_view name) {
  return all_engines()[index_of_word(name, engine_names())];
}

}  // namespace lakesim
