#include "experiment/engines/mapping.h"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <string>

#include "experiment/engines/engine_config.h"
#include "experiment/engines/presets.h"
#include "io/yaml.h"
#include "sim/formats/table_formats.h"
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
  CHECK_THAT(printed_for("presto", "schema: {ttl: 2h}"),
             has("hive.metastore-cache-ttl=2h\n") && has("hive.metastore-refresh-interval=2h\n"));
  CHECK_THAT(printed_for("doris", "files: {enabled: false}"),
             has("\"file.meta.cache.ttl-second\" = \"0\"") &&
                 has("external_cache_refresh_time_minutes = 10\n"));
  CHECK_THAT(printed_for("spark", "files: {capacity: 1MiB}"),
             has("spark.sql.metadataCacheTTLSeconds -1\n") && has("FileCacheSize 1048576\n"));
}

// All that decides how a policy behaves. The options of a tier that is off decide nothing.
std::string behaviour_of(const Policy& policy) {
  Setting options = write_setting(policy);
  for (const Tier tier : all_of<Tier>()) {
    const TierSettings settings = policy.settings_of(tier);
    options.put_path(fmt::format("tiers.{}", name_of(tier)),
                     settings.rule.enabled ? write_setting(settings) : Setting::of("off"));
  }
  options.erase("formats");
  for (const TableFormat format : {TableFormat::iceberg, TableFormat::delta}) {
    for (const Tier tier : definition_of(format).tiers) {
      const CachingRule rule = policy.rule_of(format, tier);
      options.put_path(FormatTier{format, tier}.path_of("rule"),
                       rule.enabled ? write_setting(rule) : Setting::of("off"));
    }
  }
  return yaml_document(options);
}

Policy configured_policy(const EngineConfig& config) {
  Setting policy;
  policy.put("config", write_setting(config));
  return read_setting<Policy>(expand_preset(policy));
}

std::string any_value_of(const EngineProperty& property) {
  const auto any_of = [](const std::vector<std::string>& values) {
    return *rc::gen::elementOf(values);
  };
  const std::int64_t least = property.zero == SpecialValue::ordinary ? 1 : 0;
  const std::string number = std::to_string(
      *rc::gen::element(true, true, false) ? *rc::gen::inRange<std::int64_t>(1, 100'000) : least);
  if (property.lists_tables()) {
    return any_of({"", "*", "dw.orders", "dw.*, ads.clicks", "dw.fact_*"});
  }
  switch (property.unit) {
    case PropertyUnit::boolean:
    case PropertyUnit::bit:
      return any_of({"true", "true", "FALSE"});
    case PropertyUnit::words:
      return property.words
          .children[*rc::gen::inRange<std::size_t>(0, property.words.children.size())]
          .name;
    case PropertyUnit::duration:
      return number + any_of({"ms", "s", ".5s", "m"});
    case PropertyUnit::data_size:
      return number + any_of({"B", "kB", "MB"});
    case PropertyUnit::heap_share:
      return "0." + number;
    default:
      return property.negative == SpecialValue::ordinary ? number : any_of({number, "-1"});
  }
}

TEST_CASE("printing an engine's settings and reading them back gives the same policy") {
  for (const Engine& engine : all_engines()) {
    CHECK(rc::check(engine.name, [&] {
      EngineConfig config{.engine = Reference{engine.name}};
      for (const EngineProperty* property : engine.properties()) {
        if (*rc::gen::element(true, true, false)) {
          config.properties.put(property->name, Setting::of(any_value_of(*property)));
        }
      }
      const Policy policy = configured_policy(config);
      const std::string text =
          printed_properties(engine, properties_from_policy(engine, policy, config.properties));
      RC_LOG() << yaml_document(config.properties) << text;
      RC_ASSERT(behaviour_of(configured_policy(parse_engine_config(text, "printed", &engine))) ==
                behaviour_of(policy));
    }));
  }
}

TEST_CASE("each property's default is what the engine's preset has") {
  for (const Engine& engine : all_engines()) {
    const std::string preset = behaviour_of(expanded_policy("{preset: " + engine.name + "}"));
    for (const EngineProperty* property : engine.properties()) {
      // A property that only later releases have shows that their cache is on.
      if (property->default_value && !property->name.starts_with("fs.memory-cache")) {
        INFO(property->name);
        EngineConfig config{.engine = Reference{engine.name}};
        config.properties.put(property->name, Setting::of(*property->default_value));
        CHECK(behaviour_of(configured_policy(config)) == preset);
      }
    }
  }
}

TEST_CASE("a catalog's cache properties leave the caches of other formats alone") {
  for (const Engine& engine : all_engines()) {
    const Policy preset = expanded_policy("{preset: " + engine.name + "}");
    CHECK(rc::check(engine.name, [&] {
      const EngineProperty* property = *rc::gen::elementOf(engine.properties());
      EngineConfig config{.engine = Reference{engine.name}};
      config.properties.put(property->name, Setting::of(any_value_of(*property)));
      const Policy policy = configured_policy(config);
      const bool is_fallback = std::ranges::count(engine.properties(), property->name,
                                                  &EngineProperty::falls_back_to) > 0;
      for (const TableFormat format : all_of<TableFormat>()) {
        if (property->caches().empty() || !property->caches({format}).empty() || is_fallback) {
          continue;
        }
        for (const Tier tier : definition_of(format).tiers) {
          const CachingRule rule = policy.rule_of(format, tier);
          const CachingRule usual = preset.rule_of(format, tier);
          RC_LOG() << property->name << " " << name_of(format) << " " << name_of(tier) << "\n";
          RC_ASSERT((!rule.enabled && !usual.enabled) ||
                    write_setting(rule).same_as(write_setting(usual)));
        }
      }
    }));
  }
}

TEST_CASE("a block is printed only for the formats that the lake has") {
  using enum TableFormat;
  const auto printed = [](const std::string& name, const FormatList& formats) {
    const Engine& engine = engine_named(name);
    const Policy policy = expanded_policy("{preset: " + name + ", ttl: 10m}");
    return printed_properties(engine, properties_from_policy(engine, policy, {}, formats), formats);
  };
  CHECK_THAT(printed("trino", {iceberg}), has("Nothing to set") && !has("="));
  CHECK_THAT(printed("trino", {delta}),
             has("delta.metadata.cache-ttl=10m\n") && !has("file-status") && !has("Iceberg"));
  CHECK_THAT(printed("trino", {hive}), !has("delta") && !has("Iceberg"));
  CHECK_THAT(printed("spark", {iceberg}),
             has("spark.sql.catalog.iceberg.cache.expiration-interval-ms 600000\n") &&
                 !has("metadataCacheTTL"));
  CHECK_THAT(printed("doris", {iceberg}),
             has("external_cache_refresh_time_minutes") && !has("max_hive"));
  CHECK(printed("bytehouse", {iceberg, delta}).empty());
}

TEST_CASE("Trino's properties act together as they do in Trino") {
  using namespace std::chrono_literals;
  const auto configured = [](const std::string& text) {
    return configured_policy(parse_engine_config(text, "file", &engine_named("trino")));
  };
  const auto statistics_ttl = [&](const std::string& text) {
    return configured(text).settings_of(Tier::statistics).rule.freshness.ttl;
  };
  CHECK(statistics_ttl("hive.metastore-cache-ttl=2m") == 5min);
  CHECK(statistics_ttl("hive.metastore-cache-ttl=1h") == 1h);
  CHECK(statistics_ttl("hive.metastore-cache-ttl=1h\nhive.metastore-stats-cache-ttl=2h") == 2h);

  const Policy policy = configured(
      "hive.metastore-cache-ttl=1h\nhive.metastore-cache.cache-partitions=false\n"
      "hive.metastore-cache.cache-missing=false\nhive.metastore.partition-batch-size.max=50\n"
      "hive.file-status-cache-expire-time=1h\nfs.native-s3.enabled=true\n");
  CHECK(policy.settings_of(Tier::schema).rule.enabled);
  CHECK_FALSE(policy.settings_of(Tier::partition_names).rule.enabled);
  CHECK_FALSE(policy.settings_of(Tier::partitions).rule.cache_missing);
  CHECK_FALSE(policy.settings_of(Tier::files).rule.enabled);
  CHECK(policy.planning.largest_batch.count == 50);
  CHECK(policy.reader.over({}).preset == ReaderPreset::trino_native);
  // Release 434 refuses to start with this later property, so it is printed only if it must be.
  CHECK(properties_from_policy(engine_named("trino"), policy)
            .find("hive.metastore-cache.cache-missing-partitions") == nullptr);
}

TEST_CASE("an option for all tiers does not switch on what the engine cannot do in one") {
  using namespace std::chrono_literals;
  const auto rule_in = [](const std::string& yaml, Tier tier) {
    return expanded_policy(yaml).settings_of(tier).rule;
  };
  const std::string trino = "{preset: trino, ttl: 122s, refresh_after: 22s, coalesce: true}";
  CHECK(rule_in(trino, Tier::schema).freshness.refresh_after == 22s);
  for (const Tier tier : {Tier::partitions, Tier::files}) {
    CHECK(rule_in(trino, tier).freshness.ttl == 122s);
    CHECK(rule_in(trino, tier).freshness.refresh_after == kNever);
    CHECK_FALSE(rule_in(trino, tier).coalesce);
  }
  CHECK(rule_in("{preset: doris, refresh_after: 1m}", Tier::partitions).freshness.refresh_after ==
        kNever);
  CHECK(rule_in("{preset: starrocks, refresh_every: 1m}", Tier::files).refresh_every == kNever);
  CHECK_FALSE(rule_in("{preset: spark, enabled: true}", Tier::partitions).enabled);
  CHECK(rule_in("{preset: trino, refresh_after: 1h, tiers: {files: {refresh_after: 1m}}}",
                Tier::files)
            .freshness.refresh_after == 1min);

  const Cell of_group = replay_of("0,read,t;30,read,t;",
                                  "{preset: trino, ttl: 1h, tables: {t: {refresh_after: 22s}}}",
                                  "tables: {t: {}}\nduration: 1m");
  CHECK(value_in(of_group, "list_calls_per_s") * 60 == 1);

  std::vector<std::string> warnings;
  expand_preset(parse_yaml("{preset: spark, refresh_after: 1m}", "test.yaml"), nullptr, &warnings);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], has("refresh_after has no effect, because Spark cannot"));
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
