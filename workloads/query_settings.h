// Cache settings that a query carries, as in ByteHouse.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/config/options.h"
#include "workloads/tier.h"

namespace lakesim {

// The names under which a query's settings and cache counters for one tier appear in a query log.
// They are ByteHouse's, and a query stream's `settings` takes them too.
struct LoggedTierNames {
  Tier tier;
  std::string_view enable;
  std::string_view ttl;
  std::string_view counter;  // In ProfileEvents, followed by Hits, Misses or Expired.
};

inline constexpr std::array<LoggedTierNames, 4> kLoggedTierNames{{
    {Tier::schema, "enable_hive_schema_cache", "hive_schema_cache_ttl", "DataLakeSchemaCache"},
    {Tier::partition_names, "enable_hive_partition_name_cache", "hive_partition_name_cache_ttl",
     "DataLakePartitionNameCache"},
    {Tier::partitions, "enable_hive_partition_cache", "hive_partition_cache_ttl",
     "DataLakePartitionCache"},
    {Tier::files, "enable_hive_remote_file_cache", "hive_remote_file_cache_ttl",
     "DataLakeRemoteFilesCache"},
}};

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
  bool logged = false;  // If so, they apply only under `follow_logged_settings`.

  void declare(Options& options);

  // Settings that turn every tier off. A query that lacks its settings gets these.
  static const QuerySettings& bypass();

  bool operator==(const QuerySettings&) const = default;
};

}  // namespace lakesim
