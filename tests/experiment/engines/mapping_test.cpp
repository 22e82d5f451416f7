#include "experiment/engines/mapping.h"

#include <string>

#include "experiment/engines/presets.h"
#include "io/yaml.h"
#include "tests/support/scenarios.h"
#include "workloads/query_settings.h"

namespace lakesim {
namespace {

Policy expanded_policy(const std::string& yaml) {
  return read_setting<Policy>(expand_preset(parse_yaml(yaml, "test.yaml")));
}

std::string printed_for(const std::string& name, const std::string& tiers) {
  const Engine& engine = engine_named(name);
  const Policy policy = expanded_policy("{preset: " + name + ", tiers: {" + tiers + "}}");
  return printed_properties(engine, properties_from_policy(engine, policy));
}

TEST_CASE("each engine's settings are in its own syntax and units") {
  CHECK_THAT(printed_for("bytehouse", "partitions: {ttl: 1h}, files: {enabled: false}"),
             has("hive_partition_cache_ttl = 3600,\n    enable_hive_remote_file_cache = 0\n"));
  CHECK_THAT(printed_for("trino",
                         "schema: {ttl: 2h}, partition_names: {ttl: 2h}, partitions: {ttl: 2h}, "
                         "files: {ttl: 90s, capacity: 512MiB}"),
             has("hive.metastore-cache-ttl=2h\nhive.metastore-cache-maximum-size=20000\n") &&
                 has("hive.file-status-cache-tables=*\nhive.file-status-cache-expire-time=90s\n"
                     "hive.file-status-cache.max-retained-size=512MB\n"));
  CHECK_THAT(
      printed_for("starrocks",
                  "schema: {enabled: false}, partition_names: {enabled: false}, "
                  "partitions: {enabled: false}, files: {capacity: 1GiB}"),
      has("\"enable_metastore_cache\" = \"false\",\n\"enable_remote_file_cache\" = \"true\"") &&
          has("\"remote_file_cache_memory_ratio\" = \"0.125\""));
  CHECK_THAT(printed_for("doris", "files: {enabled: false}"),
             has("\"file.meta.cache.ttl-second\" = \"0\"") &&
                 has("external_cache_refresh_time_minutes = 10\n"));
  CHECK_THAT(printed_for("spark", "files: {capacity: 1MiB}"),
             has("spark.sql.metadataCacheTTLSeconds -1\n") && has("FileCacheSize 1048576\n"));
}

TEST_CASE("a query log's names for ByteHouse's settings are those of the engine's file") {
  for (const LoggedTierNames& names : kLoggedTierNames) {
    for (const std::string_view name : {names.enable, names.ttl}) {
      const EngineProperty* property = engine_named("bytehouse").find_property(name);
      REQUIRE(property != nullptr);
      CHECK(property->tiers == std::vector{names.tier});
    }
  }
}

TEST_CASE("ByteHouse's names win over a tier's options in any policy") {
  const Policy policy = expanded_policy(
      "{hive_schema_cache_ttl: 60, enable_hive_partition_cache: 0, tiers: {schema: {ttl: 1h}}}");
  CHECK(policy.settings_of(Tier::schema).rule.freshness.ttl == std::chrono::minutes(1));
  CHECK_FALSE(policy.settings_of(Tier::partitions).rule.enabled);
  CHECK_THROWS_WITH(expanded_policy("{hive_schema_cache_tl: 60}"), has("'hive_schema_cache_ttl'"));
}

}  // namespace
}  // namespace lakesim
