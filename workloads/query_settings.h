// Cache settings that a query carries, as in ByteHouse.
#pragma once

#include <optional>
#include <string_view>

#include "base/config/options.h"
#include "workloads/tier.h"

namespace lakesim {

// ByteHouse's names for one tier.
struct ByteHouseNames {
  std::string_view enable;
  std::string_view ttl;
  std::string_view counter;  // In ProfileEvents, followed by Hits, Misses or Expired.
};

inline constexpr PerTier<ByteHouseNames> kByteHouseNames{{{
    {"enable_hive_schema_cache", "hive_schema_cache_ttl", "DataLakeSchemaCache"},
    {"enable_hive_partition_name_cache", "hive_partition_name_cache_ttl",
     "DataLakePartitionNameCache"},
    {"enable_hive_partition_cache", "hive_partition_cache_ttl", "DataLakePartitionCache"},
    {"enable_hive_remote_file_cache", "hive_remote_file_cache_ttl", "DataLakeRemoteFilesCache"},
}}};

// A TTL as ByteHouse takes it, where a bare number is seconds.
struct SecondsOrDuration {
  Duration value;
  bool operator==(const SecondsOrDuration&) const = default;
};

template <>
SecondsOrDuration parse<SecondsOrDuration>(std::string_view text);
std::string spell(SecondsOrDuration ttl);
template <>
inline constexpr std::string_view kTypeName<SecondsOrDuration> = "seconds or duration";

struct QuerySettings {
  struct ForTier {
    std::optional<bool> enabled;
    std::optional<SecondsOrDuration> ttl;

    void declare(Options& options);
    bool operator==(const ForTier&) const = default;
  };

  PerTier<ForTier> tiers{};
  bool logged = false;  // From a log. Then it applies only under a policy that follows those.

  void declare(Options& options);
  // ByteHouse's eight names alone.
  void declare_bytehouse_names(Options& options, bool written);

  // Every tier off: what a query without settings gets.
  static const QuerySettings& bypass();

  bool operator==(const QuerySettings&) const = default;
};

}  // namespace lakesim
