#include "analysis/tune/engines.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "workloads/query_settings.h"

namespace lakesim {
namespace {

using Amounts = std::span<const double>;

std::int64_t whole_amount(double amount) { return std::llround(amount); }

std::string spell_for_bytehouse(const Engine& /*engine*/, Amounts amounts) {
  std::vector<std::string> clause;
  std::string group;
  const auto add = [&](std::string_view name, std::int64_t value) {
    clause.push_back(fmt::format("{} = {}", name, value));
    group += fmt::format("    <{0}>{1}</{0}>\n", name, value);
  };
  for (const Tier tier : all_of<Tier>()) {
    const std::int64_t seconds = whole_amount(amounts[static_cast<std::size_t>(tier)]);
    add(kByteHouseNames[tier].enable, seconds > 0 ? 1 : 0);
    if (seconds > 0) {
      add(kByteHouseNames[tier].ttl, seconds);
    }
  }
  return fmt::format(
      "-- At the end of each query:\nSETTINGS\n    {}\n\n"
      "<!-- Or once, in a SQL parameter group: -->\n"
      "<sql_parameters>\n{}</sql_parameters>\n",
      fmt::join(clause, ",\n    "), group);
}

// Trino's kB, MB and GB are powers of 1,024.
std::string trino_size(double bytes) {
  std::int64_t count = whole_amount(bytes);
  std::string_view unit = "B";
  for (const std::string_view larger : {"kB", "MB", "GB"}) {
    if (count % 1024 == 0) {
      count /= 1024;
      unit = larger;
    }
  }
  return fmt::format("{}{}", count, unit);
}

std::string trino_duration(double seconds) {
  const std::int64_t count = whole_amount(seconds);
  return count > 0 && count % 3600 == 0 ? fmt::format("{}h", count / 3600)
         : count > 0 && count % 60 == 0 ? fmt::format("{}m", count / 60)
                                        : fmt::format("{}s", count);
}

std::string spell_for_trino(const Engine& engine, Amounts amounts) {
  const std::vector<Knob>& knobs = engine.knobs;
  std::string text = fmt::format(
      "# In the catalog's file, such as etc/catalog/hive.properties:\n{}={}\n{}={}\n",
      knobs[0].name, trino_duration(amounts[0]), knobs[1].name, whole_amount(amounts[1]));
  if (amounts[2] == 0) {
    return text + "# Remove hive.file-status-cache-tables, so that no listing is cached.\n";
  }
  return text + fmt::format("hive.file-status-cache-tables=*\n{}={}\n{}={}\n", knobs[2].name,
                            trino_duration(amounts[2]), knobs[3].name, trino_size(amounts[3]));
}

std::string spell_for_starrocks(const Engine& engine, Amounts amounts) {
  constexpr double kHeap = 8.0 * (1 << 30);
  std::vector<std::string> properties;
  const auto add = [&](std::string_view name, const auto& value) {
    properties.push_back(fmt::format(R"("{}" = "{}")", name, value));
  };
  for (const std::size_t ttl : {0, 3}) {
    add(ttl == 0 ? "enable_metastore_cache" : "enable_remote_file_cache", amounts[ttl] > 0);
    for (std::size_t i = ttl; i < ttl + 3 && amounts[ttl] > 0; ++i) {
      add(engine.knobs[i].name, engine.knobs[i].scale == ParameterUnit::bytes
                                    ? fmt::format("{:.7f}", amounts[i] / kHeap)
                                    : fmt::to_string(whole_amount(amounts[i])));
    }
  }
  return fmt::format(
      "-- Among the PROPERTIES of CREATE EXTERNAL CATALOG. The ratio is of an 8 GiB heap.\n{}\n",
      fmt::join(properties, ",\n"));
}

std::string spell_for_doris(const Engine& engine, Amounts amounts) {
  constexpr std::size_t kCatalogProperties = 3;
  std::vector<std::string> properties;
  std::string file;
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    const Knob& knob = engine.knobs[i];
    const std::int64_t value =
        whole_amount(amounts[i] / (knob.scale == ParameterUnit::minutes ? 60 : 1));
    if (i < kCatalogProperties) {
      properties.push_back(fmt::format(R"(    "{}" = "{}")", knob.name, value));
    } else {
      file += fmt::format("{} = {}\n", knob.name, value);
    }
  }
  return fmt::format(
      "-- With your catalog's name:\nALTER CATALOG hive SET PROPERTIES (\n{}\n);\n\n# In "
      "fe.conf:\n{}",
      fmt::join(properties, ",\n"), file);
}

std::string spell_for_spark(const Engine& engine, Amounts amounts) {
  std::string text = "# In spark-defaults.conf:\n";
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    text += fmt::format("{} {}\n", engine.knobs[i].name,
                        std::isinf(amounts[i]) ? -1 : whole_amount(amounts[i]));
  }
  return text;
}

std::vector<Engine> all_engines() {
  using enum Tier;
  const std::vector<Tier> metastore{schema, partition_names, partitions};
  std::vector<Knob> bytehouse;
  for (const Tier tier : all_of<Tier>()) {
    bytehouse.push_back(
        {std::string(kByteHouseNames[tier].ttl), "ttl", {tier}, ParameterUnit::seconds, true});
  }
  return {
      {"bytehouse", bytehouse, spell_for_bytehouse},
      {"trino",
       {{"hive.metastore-cache-ttl", "ttl", metastore, ParameterUnit::seconds, true},
        {"hive.metastore-cache-maximum-size", "capacity", metastore, ParameterUnit::entries},
        {"hive.file-status-cache-expire-time", "ttl", {files}, ParameterUnit::seconds, true},
        {"hive.file-status-cache.max-retained-size", "capacity", {files}, ParameterUnit::bytes}},
       spell_for_trino},
      {"starrocks",
       {{"metastore_cache_ttl_sec", "ttl", metastore, ParameterUnit::seconds, true},
        {"metastore_cache_refresh_interval_sec", "refresh_after", metastore},
        {"metastore_cache_max_num", "capacity", metastore, ParameterUnit::entries},
        {"remote_file_cache_ttl_sec", "ttl", {files}, ParameterUnit::seconds, true},
        {"remote_file_cache_refresh_interval_sec", "refresh_after", {files}},
        {"remote_file_cache_memory_ratio", "capacity", {files}, ParameterUnit::bytes}},
       spell_for_starrocks},
      {"doris",
       {{"schema.cache.ttl-second", "ttl", {schema}, ParameterUnit::seconds, true},
        {"partition.cache.ttl-second", "ttl", {partition_names}, ParameterUnit::seconds, true},
        {"file.meta.cache.ttl-second", "ttl", {files}, ParameterUnit::seconds, true},
        {"external_cache_expire_time_seconds_after_access", "ttl", {partitions}},
        {"external_cache_refresh_time_minutes",
         "refresh_after",
         {schema, partition_names, files},
         ParameterUnit::minutes},
        {"max_external_schema_cache_num", "capacity", {schema}, ParameterUnit::entries},
        {"max_hive_partition_table_cache_num",
         "capacity",
         {partition_names},
         ParameterUnit::entries},
        {"max_hive_partition_cache_num", "capacity", {partitions}, ParameterUnit::entries},
        {"max_external_file_cache_num", "capacity", {files}, ParameterUnit::entries}},
       spell_for_doris},
      {"spark",
       {{"spark.sql.metadataCacheTTLSeconds",
         "ttl",
         {schema, files},
         ParameterUnit::seconds,
         false,
         true},
        {"spark.sql.filesourceTableRelationCacheSize",
         "capacity",
         {schema},
         ParameterUnit::entries},
        {"spark.sql.hive.filesourcePartitionFileCacheSize",
         "capacity",
         {files},
         ParameterUnit::bytes}},
       spell_for_spark},
  };
}

}  // namespace

Engine engine_named(std::string_view name) {
  std::vector<Engine> engines = all_engines();
  std::vector<std::string> names;
  names.reserve(engines.size());
  for (const Engine& engine : engines) {
    names.push_back(engine.name);
  }
  return std::move(
      engines[at_location({"--engine"}, "", [&] { return index_of_word(name, names); })]);
}

}  // namespace lakesim
