// One of an engine's own settings: the policy option that it stands for, and the conversion of its
// value between the engine's notation and lakesim's.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "workloads/table_group.h"
#include "workloads/tier.h"

namespace lakesim {

enum class PropertyUnit : std::uint8_t {
  boolean,         // true or false
  bit,             // 1 or 0
  words,           // One of the property's `words`.
  count,           // A whole number.
  milliseconds,    // A whole number of them.
  seconds,         // Likewise.
  minutes,         // Likewise.
  duration,        // As in Trino and Presto: 90s, 1.5h.
  bytes,           // A whole number of them.
  mebibytes,       // Likewise.
  data_size,       // As in Trino and Presto: 512MB, in powers of 1,024.
  files,           // A whole number of files, each of which weighs `worth`.
  heap_share,      // A fraction of a heap, whose size is `worth`.
  table_names,     // `*`, or SCHEMA.TABLE names between commas.
  table_patterns,  // The same, and SCHEMA.* too.
};
constexpr std::array<std::string_view, 15> names_of(PropertyUnit /*any*/) {
  return {"boolean",   "bit",     "words",      "count",       "milliseconds",
          "seconds",   "minutes", "duration",   "bytes",       "mebibytes",
          "data_size", "files",   "heap_share", "table_names", "table_patterns"};
}

// What an engine takes zero, or a negative number, to mean.
enum class SpecialValue : std::uint8_t { ordinary, off, never, unset };
constexpr std::array<std::string_view, 4> names_of(SpecialValue /*any*/) {
  return {"ordinary", "off", "never", "unset"};
}

// What one value of a property does to a policy.
struct PropertyEffect {
  bool turns_off = false;  // Whether the property's tiers are then not cached.
  Setting value;           // For the property's option. If it is empty, the option is left alone.
};

using FormatList = std::vector<TableFormat>;
FormatList all_formats();

// One of an engine's caches: a tier, for the tables of one format.
struct FormatTier {
  TableFormat format;
  Tier tier;

  bool operator==(const FormatTier&) const = default;

  // Where a policy sets `option` for this cache. A tier's capacity is shared by all formats.
  std::string path_of(std::string_view option) const;
};

// In a property's name, this stands for the name that the user gave to the catalog.
inline constexpr std::string_view kCatalogName = "NAME";

// The catalog's name in `text`, if `text` is `pattern` with a name in place of kCatalogName.
std::optional<std::string> catalog_name_in(std::string_view text, std::string_view pattern);

struct EngineProperty {
  // It is unique within the engine. Where two kinds of catalog have a property of the same name,
  // the second has a prefix that ends in a slash: `delta/hive.metastore-cache-ttl`.
  std::string name;
  std::string option;       // A dotted path within each of its caches, or else within the policy.
  std::vector<Tier> tiers;  // Its caches for Hive tables.
  std::vector<Tier> iceberg_tiers;
  std::vector<Tier> delta_tiers;
  PropertyUnit unit = PropertyUnit::count;
  Bytes worth;
  Setting words;  // The option's value for each word. An empty value leaves the option alone.
  std::optional<std::string> default_value;  // In the engine's notation.
  SpecialValue zero = SpecialValue::ordinary;
  SpecialValue negative = SpecialValue::ordinary;

  // How it relates to other properties.
  std::vector<std::string> other_names;  // These are read if `name` is not given.
  std::string falls_back_to;             // Whose value it takes if it is not given.
  std::string at_least;                  // Whose duration it is raised to.
  std::string never_from;  // At this one's duration it means never, which is printed so too.
  std::string yields_to;   // It is ignored if this one is given.
  std::vector<std::string> turned_on_by;  // A switch that is not given is on if any of these is.

  bool tuned = false;          // `tune` searches it or, if it is a switch, may turn it off.
  bool in_any_policy = false;  // Its name also works as an option of any policy.
  std::string when_empty;      // The line that is printed in place of an empty value.

  void declare(Options& options);

  // Its name as the engine has it, without a prefix.
  std::string written_name() const { return name.substr(name.find('/') + 1); }

  // Whether a line of a settings file with this name sets it.
  bool is_written_as(std::string_view text) const;

  // The caches whose option it sets, among those of `formats`.
  std::vector<FormatTier> caches(const FormatList& formats = all_formats()) const;

  // The path of its option in one of a policy's tiers for Hive tables.
  std::string path_in(Tier tier) const;

  bool lists_tables() const {
    return unit == PropertyUnit::table_names || unit == PropertyUnit::table_patterns;
  }
  bool is_switch() const { return option == "enabled" || lists_tables(); }
  bool is_size() const { return unit >= PropertyUnit::bytes && unit <= PropertyUnit::heap_share; }
  bool can_turn_off() const { return is_switch() || zero == SpecialValue::off; }

  // Throws InputError if `text` is not in the engine's notation. The message never quotes `text`,
  // because a slip in a settings file can join a secret on to any value.
  PropertyEffect read(std::string_view text) const;

  // The inverse of `read`. It is nothing if the engine has no way to say `effect`.
  std::optional<std::string> write(const PropertyEffect& effect) const;
};

}  // namespace lakesim
