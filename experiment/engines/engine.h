// What lakesim knows about a query engine. Each engine is one YAML file in this folder, which is
// compiled into the program and read into an Engine. Adding a file adds the engine to `preset`,
// `config` and `tune --engine`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "experiment/engines/property.h"
#include "workloads/tier.h"

namespace lakesim {

// The grammar of an engine's settings file.
enum class ConfigSyntax : std::uint8_t { java_properties, sql };
constexpr std::array<std::string_view, 2> names_of(ConfigSyntax /*any*/) {
  return {"java_properties", "sql"};
}

// One way of writing a block's properties for the user to paste.
struct PrintedForm {
  std::string opening;
  std::string line;  // With {name} and {value} in it.
  std::string separator = "\n";
  std::string closing = "\n";

  void declare(Options& options);
};

// The properties that are set in one place, such as a Hive catalog or a server's own file.
struct PropertyBlock {
  std::string name;
  std::optional<TableFormat> format;  // If set, the block concerns only the tables of this format.

  // If the block is a catalog, the values of the engine's `catalog_type` that mean this kind.
  std::vector<std::string> catalog_types;

  // If its properties have the catalog's name in theirs, the property that declares a catalog. The
  // value of that property names the format.
  std::string declared_by;

  std::vector<PrintedForm> printed_as;
  std::string when_empty;  // What is printed if there is nothing to set.
  Named<EngineProperty> properties;

  void declare(Options& options);

  bool concerns(const FormatList& formats) const;
};

struct Engine {
  std::string name;   // As typed after `preset` and --engine.
  std::string title;  // As its makers write it.
  Setting preset;     // A policy's options, with the engine's defaults.

  // For each option that switches something on, the tiers in which the engine cannot do that, or
  // `all`. Giving the option at policy level leaves those tiers as the preset has them.
  Setting cannot;

  ConfigSyntax syntax = ConfigSyntax::java_properties;
  std::string catalog_type;  // The property by which a catalog says what kind it is.
  std::string prefix;        // If set, any property that starts with it identifies the engine.
  Named<PropertyBlock> blocks;

  // Cache properties that lakesim does not model, other than those with "cache" in their name.
  std::vector<std::string> not_modelled;

  // Whether its TTLs can be given with each query, and so for each class of tables.
  bool takes_settings_by_query = false;

  void declare(Options& options);

  // Those of every block that bear on the tables of these formats, in order.
  std::vector<const EngineProperty*> properties(const FormatList& formats = all_formats()) const;

  // The property with this name, or with this among its other names. Null if there is none.
  const EngineProperty* find_property(std::string_view property) const;

  std::string_view comment_mark() const { return syntax == ConfigSyntax::sql ? "--" : "#"; }

  std::vector<Tier> tiers_without(std::string_view option) const;
};

const std::vector<Engine>& all_engines();
std::vector<std::string> engine_names();

// Throws InputError, with the nearest name, if there is no such engine.
const Engine& engine_named(std::string_view name);

}  // namespace lakesim
