// The plan of a Hive table under each of the planning rules, on logs small enough to work by hand.
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// Runs for 100 s, so that a rate times 100 is a count.
Cell planned(const std::string& rows, const std::string& policy, const std::string& tables = "") {
  return replay_of(rows, policy, "duration: 100s\n" + (tables.empty() ? "" : "tables: " + tables));
}

long calls_in(const Cell& cell, Tier tier) {
  const char* column = tier == Tier::files ? "list_calls_per_s" : "metastore_calls_per_s";
  return std::lround(100 * value_in(cell, tier, column));
}

long queries_with(const Cell& cell, std::string_view rate) {
  return std::lround(value_in(cell, rate) * value_in(cell, "queries"));
}

const std::string kByPredicate = "{planning: {names_by: predicate, missing_partition: fail}}";

}  // namespace

TEST_CASE("the plain plan looks up the schema, the names, each partition and each listing") {
  const Cell cell = planned("0,read,t;1,read,t;", "{}", "{t: {partitions: 3}}");
  CHECK(value_in(cell, Tier::schema, "lookups") == 2);
  CHECK(value_in(cell, Tier::partition_names, "lookups") == 2);
  CHECK(value_in(cell, Tier::partitions, "lookups") == 6);
  CHECK(value_in(cell, Tier::files, "lookups") == 6);
  CHECK(calls_in(cell, Tier::partitions) == 1);
  CHECK(cell.tiers.size() == kHiveTiers.size());
}

TEST_CASE("a new predicate misses, and so sees a new partition that an old one does not") {
  const Cell cell = planned(
      "0,read,t,d=1,,a,0,d>=1;1,add_partition,t,d=2;"
      "2,read,t,d=1,,b,0,d>=1;2,read,t,d=2,,b,0,d>=1;3,read,t,d=2,,c,0,d=2;",
      kByPredicate);
  CHECK(calls_in(cell, Tier::partition_names) == 2);
  CHECK(queries_with(cell, "stale_query_rate") == 1);
}

TEST_CASE("without predicates, equal sets of partitions are equal filters") {
  const Cell cell = planned(
      "0,read,t,d=1;1,read,t,d=2;2,read,t,d=1;3,add_partition,t,d=3;4,read,t,d=2;", kByPredicate);
  CHECK(calls_in(cell, Tier::partition_names) == 2);
  CHECK(value_in(cell, Tier::partition_names, "stale_lookup_rate") == 0);
}

TEST_CASE("a filtered list weighs only the names that pass the filter") {
  const Cell cell = planned("0,read,t,d=1;", kByPredicate, "{t: {partitions: 50}}");
  CHECK(value_in(cell, Tier::partition_names, "memory_peak_bytes") == 64);
}

TEST_CASE("a cached name whose partition is gone is skipped, or fails the query") {
  const std::string log =
      "0,read,t,d=1,,a,0,d>0;0,read,t,d=2,,a,0,d>0;1,drop_partition,t,d=1;2,read,t,d=2,,b,0,d>0;";
  const std::string policy =
      "{tiers: {partitions: {enabled: false}}, planning: {names_by: predicate";
  CHECK(queries_with(planned(log, policy + "}}"), "failed_rate") == 0);
  CHECK(queries_with(planned(log, policy + ", missing_partition: fail}}"), "failed_rate") == 1);
}

TEST_CASE("batches start small and double, each waiting for the one before") {
  const Cell cell = replay_of("0,read,t;", "{planning: {first_batch: 10, largest_batch: 100}}",
                              "duration: 100s\ntables: {t: {partitions: 260}}\n"
                              "metastore: {latency: 1s}");
  CHECK(calls_in(cell, Tier::partitions) == 6);  // 10, 20, 40, 80, 100 and 10.
  CHECK(value_in(cell, "planning_mean_s") == 2 + 6);
}

TEST_CASE("batches thrash an LRU that is smaller than the scan") {
  const auto hits_under = [](const std::string& planning) {
    return value_in(planned("0,read,t;1,read,t;",
                            "{tiers: {partitions: {capacity: 200}}, planning: " + planning + "}",
                            "{t: {partitions: 260}}"),
                    Tier::partitions, "hits");
  };
  CHECK(hits_under("{}") == 200);
  CHECK(hits_under("{first_batch: 10, largest_batch: 10}") == 0);
}

TEST_CASE("a join looks up statistics, and the partitions for them in one call") {
  const std::string log = "0,read,t,,,a;0,read,u,,,a;1,read,t,,,b;1,read,u,,,b;2,read,t;";
  const Cell cell = planned(log, "{planning: {statistics_for: joins, first_batch: 10}}",
                            "{t: {partitions: 36}, u: {}}");
  CHECK(value_in(cell, Tier::statistics, "lookups") == 2 * (36 + 1));
  CHECK(calls_in(cell, Tier::statistics) == 2);
  CHECK(calls_in(cell, Tier::partitions) == 1);
  CHECK(value_in(cell, Tier::partitions, "lookups") == 3 * 36);
}

TEST_CASE("statistics are looked up for the same sample of partitions each time") {
  const Cell cell =
      planned("0,read,t;1,read,t;", "{planning: {statistics_for: all, statistics_sample: 5}}",
              "{t: {partitions: 36}}");
  CHECK(value_in(cell, Tier::statistics, "lookups") == 10);
  CHECK(value_in(cell, Tier::statistics, "hits") == 5);
  CHECK(value_in(cell, Tier::files, "lookups") == 72);
}

TEST_CASE("statistics may be loaded with calls of their own, and the names looked up again") {
  const Cell cell = planned("0,read,t,,,a;0,read,u,,,a;",
                            "{planning: {statistics_for: joins, statistics_load_alone: true, "
                            "statistics_repeat_names: true, first_batch: 10}}",
                            "{t: {partitions: 36}, u: {}}");
  CHECK(calls_in(cell, Tier::statistics) == 3 + 2);
  CHECK(calls_in(cell, Tier::partition_names) == 2);
  CHECK(calls_in(cell, Tier::partitions) == 3);
}

TEST_CASE("a query that fails on its last batch has listed the earlier ones") {
  const auto listings = [](const std::string& newest_first) {
    return value_in(planned("0,read,t;1,drop_partition,t;2,read,t;",
                            "{tiers: {partitions: {enabled: false}}, planning: {first_batch: 2, "
                            "missing_partition: fail, newest_first: " +
                                newest_first + "}}",
                            "{t: {partitions: 3}}"),
                    Tier::files, "lookups");
  };
  CHECK(listings("false") == 3);
  CHECK(listings("true") == 3 + 2);
}

TEST_CASE("a dropped partition's folder fails the query, or is empty and listed again") {
  const std::string log = "0,read,t;1,drop_partition,t;2,read,t;3,read,t;";
  const std::string policy = "{tiers: {files: {ttl: 1.5s, cache_missing: true}}, planning: ";
  CHECK(queries_with(planned(log, policy + "{}}", "{t: {partitions: 1}}"), "failed_rate") == 2);
  const Cell lenient = planned(log, policy + "{missing_folder: skip, recheck_empty_folders: true}}",
                               "{t: {partitions: 1}}");
  CHECK(value_in(lenient, "correct_rate") == 1);
  CHECK(calls_in(lenient, Tier::files) == 2 + 2);
}

TEST_CASE("taking a moved partition's deleted folder as empty loses its rows silently") {
  const Cell cell = results_of(R"(
duration: 100s
replications: 1
tables: {t: {partitions: 1, format: csv, file_size: 1000B}}
queries: {q: {tables: t, arrival: {every: 50s, at: 0s}}}
writes: {w: {tables: t, schedule: {at: 10s}, action: move_partition, retention: 1s}}
policies: {p: {tiers: {files: {enabled: false}}, planning: {missing_folder: skip}}})")
                        .cells.front();
  CHECK(value_in(cell, "short_read_rate") == 0.5);
  CHECK(value_in(cell, "rows_lost") == 10);
}

TEST_CASE("an engine may make calls that its cache does not save") {
  const Cell cell =
      planned("0,read,t;1,read,t;",
              "{tiers: {schema: {min_calls: 3}}, planning: {partitions_with_names: true}}",
              "{t: {partitions: 4}}");
  CHECK(calls_in(cell, Tier::schema) == 6);
  CHECK(value_in(cell, Tier::partitions, "lookups") == 0);
  CHECK(value_in(cell, Tier::files, "lookups") == 8);
}

TEST_CASE("listings can be lost with the schema that they belong to") {
  const Cell cell = planned("0,read,t;5,read,t;11,read,t;",
                            "{tiers: {schema: {ttl: 10s}, files: {dropped_with_schema: true}}}");
  CHECK(calls_in(cell, Tier::files) == 2);
}

TEST_CASE("each kind of own write removes what the policy says") {
  const auto misses_after = [](const std::string& scope) {
    const Cell cell =
        planned("0,read,t;1,append_file,t,,,,1;2,read,t;",
                "{invalidate_on: own_writes, own_writes: {append_file: " + scope + "}}",
                "{t: {partitions: 3}}");
    return std::pair(value_in(cell, Tier::partitions, "misses_invalidated"),
                     value_in(cell, Tier::files, "misses_invalidated"));
  };
  CHECK(misses_after("nothing") == std::pair(0.0, 0.0));
  CHECK(misses_after("changed") == std::pair(0.0, 1.0));
  CHECK(misses_after("partition") == std::pair(1.0, 1.0));
  CHECK(misses_after("table") == std::pair(3.0, 3.0));
}

TEST_CASE("an own write can load its table's schema, at no counted cost") {
  const Cell cell = planned("0,read,u;1,append_file,t,,,,1;2,read,t;",
                            "{planning: {writes_look_up_schema: true}}");
  CHECK(value_in(cell, Tier::schema, "hits") == 1);
  CHECK(calls_in(cell, Tier::schema) == 1);
}

TEST_CASE("refresh_table empties the cache of one table") {
  const Cell cell =
      planned("0,read,t;0,read,u;1,append_file,t;2,refresh_table,t;3,read,t;3,read,u;", "{}");
  CHECK(value_in(cell, "hits") == 2);
  CHECK(value_in(cell, "correct_rate") == 1);
}

}  // namespace lakesim
