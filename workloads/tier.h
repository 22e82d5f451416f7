// A tier is one kind of metadata that queries look up and caches hold. Each is defined by one row
// of kTiers, from which its scenario options, its load on a service and its results all follow.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/enum_array.h"
#include "base/units.h"

namespace lakesim {

// The kind of call that loads a value. It decides which service answers, and how long that takes.
enum class Call : std::uint8_t {
  get_table,
  get_partition_names,
  get_partitions,
  list_objects,
  get_object
};

constexpr bool goes_to_metastore(Call call) {
  return call != Call::list_objects && call != Call::get_object;
}

struct TierDefinition {
  // A value's weight is this much for each item in it, such as each file of a listing.
  struct Weight {
    std::string_view option;  // Its name under a scenario's `weights`.
    Bytes usual;
    Bytes most;
    std::string_view help;
  };

  std::string_view name;
  Call call;
  bool batched = false;    // Whether one call can load several keys.
  bool can_change = true;  // If not, caching it changes the cost of a query but never its answer.
  bool always_reported = true;  // If not, it has results only where some query can look it up.
  Weight weight;
};

enum class Tier : std::uint8_t {
  schema,
  partition_names,
  partitions,
  files,
  statistics,
  metadata_files
};

// In the order of the enum.
inline constexpr std::array kTiers{
    TierDefinition{.name = "schema",
                   .call = Call::get_table,
                   .weight = {"schema", {4096}, {1 << 30}, "One table's schema."}},
    TierDefinition{.name = "partition_names",
                   .call = Call::get_partition_names,
                   .weight = {"name", {64}, {1 << 20}, "One partition name in a list."}},
    TierDefinition{.name = "partitions",
                   .call = Call::get_partitions,
                   .batched = true,
                   .weight = {"partition", {2048}, {1 << 30}, "One partition."}},
    TierDefinition{.name = "files",
                   .call = Call::list_objects,
                   .weight = {"file", {500}, {1 << 20}, "One file in a listing."}},
    TierDefinition{
        .name = "statistics",
        .call = Call::get_partitions,
        .batched = true,
        .can_change = false,
        .always_reported = false,
        .weight = {"statistics", {1024}, {1 << 30}, "The statistics of one table or partition."}},
    TierDefinition{.name = "metadata_files",
                   .call = Call::get_object,
                   .can_change = false,
                   .always_reported = false,
                   .weight = {"metadata_byte",
                              {1},
                              {1 << 10},
                              "Each byte of an Iceberg or Delta metadata file."}},
};

constexpr const TierDefinition& definition_of(Tier tier) {
  return kTiers[static_cast<std::size_t>(tier)];
}

constexpr std::array<std::string_view, kTiers.size()> names_of(Tier /*any*/) {
  std::array<std::string_view, kTiers.size()> names{};
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] = kTiers[i].name;
  }
  return names;
}

template <class T>
using PerTier = EnumArray<Tier, T>;

// The tiers that every engine looks up for a Hive table, in the order that it does.
inline constexpr std::array kHiveTiers{Tier::schema, Tier::partition_names, Tier::partitions,
                                       Tier::files};

}  // namespace lakesim
