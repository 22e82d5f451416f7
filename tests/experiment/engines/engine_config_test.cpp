#include "experiment/engines/engine_config.h"

#include <string>

#include "io/yaml.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// The properties that are kept of a file, as "name=value;" for each.
std::string kept_of(const std::string& text, const char* engine = nullptr) {
  const EngineConfig config =
      parse_engine_config(text, "file", engine != nullptr ? &engine_named(engine) : nullptr);
  std::string kept = config.engine->name + ": ";
  for (const Setting& property : config.properties.children) {
    kept += property.name + "=" +
            (property.children.empty() ? property.text : yaml_line(property)) + ";";
  }
  return kept;
}

std::string refusal_of(const std::string& text, const char* engine = nullptr) {
  return error_of([&] { kept_of(text, engine); });
}

TEST_CASE("catalog properties are read as Java reads them") {
  for (const char* text :
       {"hive.metastore-cache-ttl=5m", "  hive.metastore-cache-ttl : 5m \r\n",
        "hive.metastore-cache-ttl\t5m\n", "hive.metastore-\\\r\n   cache-ttl = \\\n  5\\u006d\n",
        "hive.metastore-cache-ttl=1h\n! no\n# no \\\nhive.metastore-cache-ttl=5m\n",
        "hive.metastore-cache-ttl=5m\npath=c:\\\\\na=b\\\nhive.metastore-cache-ttl=1h\n",
        "CREATE CATALOG h USING hive WITH (\"hive.metastore-cache-ttl\" = '5m')"}) {
    INFO(text);
    CHECK(kept_of(text, "trino") == "trino: hive.metastore-cache-ttl=5m;");
  }
}

TEST_CASE("each engine's own file is read, and tells which engine it is for") {
  CHECK(kept_of("connector.name=hive\nhive.metastore.uri=thrift://h:9083") == "trino: ");
  CHECK(kept_of("connector.name=hive-hadoop2\nhive.metastore-cache-scope=PARTITION") ==
        "presto: hive.metastore-cache-scope=PARTITION;");
  CHECK(kept_of("spark.master  yarn\nspark.sql.metadataCacheTTLSeconds   600\n") ==
        "spark: spark.sql.metadataCacheTTLSeconds=600;");
  CHECK(kept_of(R"(CREATE EXTERNAL CATALOG h COMMENT "it's ours" PROPERTIES ("type" = "hive",
      -- "metastore_cache_ttl_sec" = "1",
      "aws.s3.secret_key" = "a\"--b/*", /* don't */ 'metastore_cache_ttl_sec'='60');)") ==
        "starrocks: metastore_cache_ttl_sec=60;");
  CHECK(kept_of("CREATE CATALOG h PROPERTIES ('type'='hms', 'file.meta.cache.ttl-second' = '0');\n"
                "# fe.conf\nempty =\nmax_external_file_cache_num = 5\n") ==
        "doris: file.meta.cache.ttl-second=0;max_external_file_cache_num=5;");
  CHECK(
      kept_of("SELECT 1 FROM t WHERE a < 2 SETTINGS hive_schema_cache_ttl=60, max_threads = 8;\n"
              "<sql_parameters><hive_schema_cache_ttl>5</hive_schema_cache_ttl>\n"
              "<enable_hive_partition_cache> 0 </enable_hive_partition_cache></sql_parameters>") ==
      "bytehouse: hive_schema_cache_ttl=60;enable_hive_partition_cache=0;");
}

TEST_CASE("a property sets the cache of the catalog whose file it is in") {
  const std::string ttl = "\nhive.metastore-cache-ttl=5m";
  CHECK(kept_of("connector.name=delta_lake" + ttl) == "trino: delta/hive.metastore-cache-ttl=5m;");
  CHECK(kept_of("connector.name=iceberg" + ttl, "trino") == "trino: ");
  CHECK_THAT(kept_of("delta.metadata.cache-ttl=1m" + ttl), has("delta/hive.metastore-cache-ttl"));
  CHECK(kept_of("('type'='unified', 'metastore_cache_ttl_sec'='9')") ==
        "starrocks: metastore_cache_ttl_sec=9;delta/metastore_cache_ttl_sec=9;");
}

TEST_CASE("Spark's Iceberg catalog is read under the name that the user gave it") {
  const std::string prod =
      "spark.sql.catalog.prod org.apache.iceberg.spark.SparkCatalog\n"
      "spark.sql.catalog.prod.cache-enabled false\n";
  CHECK(kept_of(prod + "spark.sql.catalog.p org.apache.paimon.spark.SparkCatalog\n"
                       "spark.sql.catalog.p.cache-enabled true") ==
        "spark: spark.sql.catalog.NAME.cache-enabled=false;NAME=[prod];");
  CHECK_THAT(refusal_of(prod + "spark.sql.catalog.test org.apache.iceberg.spark.SparkCatalog"),
             has("prod and test have different cache settings"));
}

TEST_CASE("a policy takes a file for each catalog") {
  const Scratch scratch;
  const std::string hive =
      scratch.write("hive.properties", "connector.name=hive\nhive.metastore-cache-ttl=1m");
  const std::string delta =
      scratch.write("delta.properties", "connector.name=delta_lake\nhive.metastore-cache-ttl=2m");
  const std::string part = scratch.write("part.properties", "hive.metastore-cache-ttl=3m");
  const auto read = [](const std::vector<std::string>& files) {
    return read_engine_config(write_setting(files), nullptr);
  };
  const EngineConfig config = read({hive, delta});
  CHECK(config.properties.find("hive.metastore-cache-ttl")->text == "1m");
  CHECK(config.properties.find("delta/hive.metastore-cache-ttl")->text == "2m");
  CHECK_THAT(error_of([&] { read({hive, hive}); }), has("same kind of catalog"));
  CHECK_THAT(error_of([&] { read({hive, part}); }), has("has another value in"));
}

TEST_CASE("a file that could be misread is refused, with the cause") {
  CHECK_THAT(refusal_of("hive.metastore-cache-ttl=5m"), has("could be for presto or trino"));
  CHECK_THAT(refusal_of("spark.master yarn", "trino"), has("settings for spark, not for trino"));
  CHECK_THAT(refusal_of("connector.name=mysql", "trino"), has("not hive or iceberg or delta_lake"));
  CHECK_THAT(refusal_of("connector.name=delta", "presto"), has("knows no cache of this Presto"));
  CHECK_THAT(refusal_of("time,op,table\n0,read,dw.t\n", "trino"), has("no settings"));
  CHECK_THAT(refusal_of("\nhive.metastore-cache-ttl=300", "trino"),
             has("file:2: hive.metastore-cache-ttl: expected a duration"));
  CHECK_THAT(refusal_of("hive.metastore-cache-ttl=${ENV:TTL}", "trino"), has("variable"));
  CHECK_THAT(refusal_of("hive.file-status-cache-tables=orders", "trino"), has("SCHEMA.TABLE"));
  CHECK_THAT(refusal_of("spark.a 1\n--conf spark.sql.metadataCacheTTLSeconds=5"), has("file:2"));
  CHECK_THAT(refusal_of("hive_schema_cache_ttl: 60", "bytehouse"), has("is not set here"));
  CHECK_THAT(refusal_of("hive.metastore-cache-ttl\u00a0=5m", "trino"), has("is not set here"));
  CHECK_THAT(refusal_of("('type'='hms');\n('type'='hms');", "doris"), has("second catalog"));
}

TEST_CASE("no message quotes a value, since a slip can join a secret to it") {
  for (const char* name :
       {"hive.metastore-cache-ttl", "hive.metastore-cache-maximum-size",
        "hive.file-status-cache-tables", "fs.native-s3.enabled", "connector.name"}) {
    const std::string message =
        refusal_of(std::string(name) + "=*,\\\ns3.aws-secret-key=hunter2\n", "trino");
    CHECK_THAT(message, has(name) && !has("hunter2"));
  }
  CHECK_THAT(refusal_of("('type' = 'hms', 'key' = 'hunter2", "doris"),
             has("never closed") && !has("hunter2"));
}

TEST_CASE("a stored scenario has no secret, and repeats the run without the file") {
  // A swept option that the preset yields to makes the stored scenario keep its policies as typed.
  for (const std::string sweep :
       {"", "sweep: {ttl: [1m, 1h]}", "sweep: {config: [hive.properties]}"}) {
    const Scratch scratch;
    const auto config = scratch.write("hive.properties",
                                      "connector.name=hive\ns3.aws-secret-key=hunter2\n"
                                      "hive.metastore-cache-ttl=5m\nfs.cache.enabled=true\n"
                                      "hive.file-status-cache-tables=\n");
    const auto scenario = scratch.write("s.yaml", R"(duration: 10m
replications: 1
tables: {t: {count: 3, partitions: 2}}
queries: {q: {tables: t, arrival: {poisson: 1/10s}}}
policies: {p: {config: hive.properties}}
)" + sweep);
    const Results first = results_of(load_scenario(scenario.string()));
    const std::string stored = yaml_document(first.scenario);
    const std::string warnings = yaml_line(write_setting(first.warnings));
    CHECK_THAT(stored + warnings, !has("hunter2") && !has("aws-secret"));
    CHECK_THAT(warnings, has("does not model") && has("fs.cache.enabled"));

    std::filesystem::remove(config);
    const Results again = results_of(ScenarioSource{"again", parse_yaml(stored, "stored.yaml")});
    CHECK(value_in(first.cells.back(), "hits") > 0);
    CHECK(value_in(again.cells.back(), "hits") == value_in(first.cells.back(), "hits"));
  }
}

TEST_CASE("Trino caches the listings of just the tables that it is told to") {
  const auto cached_of = [](const std::string& tables) {
    // A table is read twice as often as the one before, so the hits tell which were cached.
    std::string rows;
    int hits = 1;
    for (const std::string table : {"dw.orders", "dw.orders_old", "ads.clicks"}) {
      for (int read = 0; read <= hits; ++read) {
        rows += std::to_string(hits * 10 + read) + ",read," + table + ";";
      }
      hits *= 2;
    }
    return value_in(replay_of(rows,
                              "{preset: trino, config: {properties: "
                              "{hive.file-status-cache-tables: '" +
                                  tables + "'}}}"),
                    Tier::files, "hits");
  };
  CHECK(cached_of("*") == 7);
  CHECK(cached_of("") == 0);
  CHECK(cached_of("DW.Orders") == 1);
  CHECK(cached_of("dw.*") == 3);
  CHECK(cached_of("dw.orders, ads.*") == 5);
  CHECK(cached_of("dw.ord*") == 0);
}

}  // namespace
}  // namespace lakesim
