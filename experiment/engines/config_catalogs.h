// Which of an engine's catalogs a settings file is for, and so which property each entry sets. The
// same name can mean one cache in a Hive catalog and another in a Delta catalog.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/engines/config_syntax.h"
#include "experiment/engines/engine.h"

namespace lakesim {

class ConfigCatalogs {
 public:
  // `entries` are those of `text`. `engine` and `entries` must outlive this.
  ConfigCatalogs(const Engine& engine, std::span<const ConfigEntry> entries, std::string_view text);

  // The last entry that says what kind of catalog this is, or null.
  const ConfigEntry* type() const { return type_; }

  // The catalogs that this entry means. It is empty if there is none, or lakesim does not know it.
  const std::vector<const PropertyBlock*>& blocks_of_type() const { return blocks_of_type_; }

  // Whether the entry has the name of a property that lakesim models, in any catalog.
  bool is_modelled(const ConfigEntry& entry) const { return !matches_of(entry).empty(); }

  // The names, as Engine::find_property takes them, of the properties that the entry sets.
  //
  // If the file has no type, a name that several catalogs share goes to the one under whose printed
  // heading it stands, or else to the one with the most properties in the file.
  std::vector<std::string> properties_set_by(const ConfigEntry& entry) const;

  // The catalogs whose names are part of their properties'. lakesim gives each table format one
  // catalog, so this throws InputError, naming `file`, if their cache settings differ.
  std::vector<std::string> catalog_names(const std::string& file) const;

 private:
  struct Match {
    const PropertyBlock* block;
    const EngineProperty* property;
  };

  std::vector<Match> matches_of(const ConfigEntry& entry) const;
  const PropertyBlock* block_headed_above(long line) const;

  const Engine* engine_;
  std::span<const ConfigEntry> entries_;
  const ConfigEntry* type_ = nullptr;
  std::vector<const PropertyBlock*> blocks_of_type_;
  std::map<long, const PropertyBlock*> headings_;  // By line.
  std::map<const PropertyBlock*, int> properties_in_file_;
  std::map<std::string, bool>
      declared_;  // For each named catalog, whether it is of a block's format.
};

}  // namespace lakesim
