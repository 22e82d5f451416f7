// Small logs whose results are worked out by hand: look-ups, loads and memory.
#include "tests/support/scenarios.h"

namespace lakesim {

TEST_CASE("an entry is expired at exactly its TTL, and a hit does not extend it") {
  const Cell cell = replay_of("0,read,t;9.999,read,t;10,read,t;", "{ttl: 10s}");
  CHECK(value_in(cell, Tier::schema, "hits") == 1);
  CHECK(value_in(cell, Tier::schema, "misses_cold") == 1);
  CHECK(value_in(cell, Tier::schema, "misses_expired") == 1);
  CHECK(value_in(cell, Tier::partitions, "lookups") == 0);
}

TEST_CASE("a TTL starts when the call ends, and a call's end comes before an arrival") {
  const std::string slow = "metastore: {latency: 2s}";
  const Cell cell = replay_of("0,read,t;1,read,t;2,read,t;11.9,read,t;", "{ttl: 10s}", slow);
  CHECK(value_in(cell, Tier::schema, "coalesced") == 1);
  CHECK(value_in(cell, Tier::schema, "hits") == 2);
  CHECK(value_in(cell, "planning_mean_s") == 0.75);
}

TEST_CASE("a call takes the truth when its service starts") {
  const std::string one_worker = "metastore: {latency: 2s, workers: 1}";
  const Cell cell = replay_of(
      "0,read,a;0,read,b;1,alter_schema,a;1,alter_schema,b;9,read,a;9,read,b;", "{}", one_worker);
  CHECK(value_in(cell, Tier::schema, "stale_lookup_rate") == 0.25);
  CHECK(value_in(cell, "staleness_max_s") == 8);
  CHECK(value_in(cell, "metastore_queue_peak") == 1);
}

TEST_CASE("partition misses go in batches, and listings in pages") {
  const Cell cell = replay_of("0,read,t;10,read,t;", "{}", R"(
tables: {t: {partitions: 7, files_per_partition: 2001}}
metastore: {batch_size: 3, price_per_million: 1e6})");
  CHECK(value_in(cell, "metastore_calls_per_s") == Approx((1 + 1 + 3) / 10.0));
  CHECK(value_in(cell, "list_calls_per_s") == Approx(7 * 3 / 10.0));
  CHECK(value_in(cell, "cost_usd_per_month") == Approx(0.5 * 730 * 3600));
  CHECK(value_in(cell, "memory_peak_bytes") == 4096 + 7 * (64 + 2048 + 2001 * 500));
}

TEST_CASE("memory is freed at the moment of expiry, unless purging is lazy") {
  const std::string log = "0,read,a;100,read,b;";
  CHECK(value_in(replay_of(log, "{ttl: 25s}"), Tier::schema, "entries_mean") == Approx(0.25));
  CHECK(value_in(replay_of(log, "{ttl: 25s}"), "memory_peak_bytes") == 4596);
  CHECK(value_in(replay_of(log, "{ttl: 25s, purge: lazy}"), "memory_peak_bytes") == 2 * 4596);
}

TEST_CASE("a policy's capacity is shared, and a tier's is its own") {
  const std::string log = "0,read,a;1,read,b;2,read,a;";
  CHECK(value_in(replay_of(log, "{capacity: 3}"), "hits") == 0);
  CHECK(value_in(replay_of(log, "{capacity: 2, tiers: {files: {capacity: 1}}}"), "hits") == 1);
  CHECK(value_in(replay_of(log, "{capacity: 1000B}"), Tier::files, "hits") == 1);
}

TEST_CASE("a query probes all its partitions before it stores any") {
  const Cell cell = replay_of("0,read,t;1,read,t;", "{tiers: {partitions: {capacity: 2}}}",
                              "tables: {t: {partitions: 3}}");
  CHECK(value_in(cell, Tier::partitions, "hits") == 2);
}

TEST_CASE("a group's keys replace its policy's and its tiers'") {
  const std::string policy =
      "{ttl: 1s, tiers: {files: {ttl: 1h}}, tables: {a: {ttl: 1m, tiers: {files: {enabled: no}}}}}";
  const Cell cell = replay_of("0,read,a;0,read,b;9,read,a;9,read,b;", policy, "tables: {a: {}}");
  CHECK(value_in(cell.tables[0], "hits") == 1);
  CHECK(value_in(cell, Tier::schema, "hits") == 1);
  CHECK(value_in(cell, Tier::files, "bypassed") == 2);
  CHECK(cell.tables[1].name == "other");
}

TEST_CASE("only queries that arrive in the measured period count, with their calls") {
  const Cell cell = replay_of("0,read,a;9.5,read,b;10,read,a;19.5,read,c;20,read,d;", "{}",
                              "warmup: 10s\nduration: 10s\nmetastore: {latency: 1s}");
  CHECK(value_in(cell, "queries") == 2);
  CHECK(value_in(cell, "metastore_calls_per_s") == 0.1);
  CHECK(value_in(cell, "planning_p99_s") == 1);
}

TEST_CASE("refresh-ahead serves the old value and reloads key by key") {
  const Cell cell = replay_of("0,read,t;5,alter_schema,t;10,read,t;11,read,t;20,read,t;",
                              "{refresh_after: 10s}", "tables: {t: {partitions: 4}}");
  CHECK(value_in(cell, "stale_query_rate") == 0.5);
  CHECK(value_in(cell, Tier::partitions, "metastore_calls_per_s") == Approx((1 + 4) / 20.0));
}

TEST_CASE("a background refresh bounds staleness, and drops idle tables") {
  const std::string log = "0,read,t;1,alter_schema,t;100,read,t;";
  CHECK(value_in(replay_of(log, "{refresh_every: 10s}"), "hits") == 2);
  CHECK(value_in(replay_of(log, "{refresh_every: 10s}"), "stale_lookup_rate") == 0);
  CHECK(value_in(replay_of(log, "{refresh_every: 10s, refresh_idle: 30s}"), "hits") == 0);
}

TEST_CASE("an adaptive TTL grows with the time that a key has gone unchanged") {
  const std::string log = "0,read,u;1,alter_schema,t;101,read,t;150,read,t;151,read,t;225,read,t;";
  const Cell cell = replay_of(log, "{adaptive_ttl: {by: age, factor: 50%}}");
  CHECK(value_in(cell, Tier::schema, "hits") == 2);
  const Cell by_rate = replay_of("0,read,t;10,read,t;100,read,t;199,read,t;",
                                 "{adaptive_ttl: {by: change_rate, factor: 100%, min: 1s}}");
  CHECK(value_in(by_rate, Tier::schema, "hits") == 1);
}

TEST_CASE("events invalidate after their lag, and an overwrite raises none") {
  const std::string log = "0,read,t;10,alter_schema,t;10,overwrite_in_place,t;14,read,t;17,read,t;";
  const Cell cell = replay_of(log, "{invalidate_on: events, events: {poll: 1s, lag: 5s}}");
  CHECK(value_in(cell, Tier::schema, "misses_invalidated") == 1);
  CHECK(value_in(cell, Tier::schema, "staleness_max_s") == 4);
  CHECK(value_in(cell, Tier::files, "staleness_max_s") == 7);
  CHECK(value_in(cell, "metastore_calls_per_s") == Approx((2 + 17) / 17.0));
  const Cell lossy = replay_of(log, "{invalidate_on: events, events: {poll: 1s, loss: 100%}}");
  CHECK(value_in(lossy, Tier::schema, "misses_invalidated") == 0);
}

TEST_CASE("a load that overlaps an invalidation is kept or discarded") {
  const std::string log = "0,read,t;9,read,t;";
  const std::string rest = R"(
tables: {t: {}}
writes: {w: {tables: t, schedule: {at: 1s}, action: alter_schema, own: true}}
metastore: {latency: 2s})";
  CHECK(value_in(replay_of(log, "{invalidate_on: own_writes}", rest), "stale_query_rate") == 0.5);
  CHECK(value_in(replay_of(log, "{invalidate_on: own_writes, overlapping_load: discard}", rest),
                 "stale_query_rate") == 0);
  CHECK(value_in(replay_of("0,read,t;1.5,read,t;", "{invalidate_on: perfect}", rest),
                 "stale_query_rate") == 0);
}

TEST_CASE("REFRESH TABLE invalidates, and a restart leaves the cache cold") {
  const std::string log = "0,read,t;5,read,t;15,read,t;";
  CHECK(value_in(replay_of(log, "{refresh_table: {every: 1h, at: 10s}}"), Tier::files,
                 "misses_invalidated") == 1);
  CHECK(value_in(replay_of(log, "{}", "cluster: {restarts: {at: 10s}}"), Tier::files,
                 "misses_cold") == 2);
}

TEST_CASE("a query's TTL applies when it loads, when it reads, or both") {
  const auto hits_when = [](const std::string& first, const std::string& second,
                            const std::string& ttl_from) {
    return value_in(results_of("duration: 1m\nreplications: 1\ntables: {t: {}}\nqueries:\n"
                               "  a: {tables: t, arrival: {at: 0s}, settings: {" +
                               first +
                               "}}\n"
                               "  b: {tables: t, arrival: {at: 20s}, settings: {" +
                               second +
                               "}}\n"
                               "policies: {p: {ttl: 1h, ttl_from: " +
                               ttl_from + "}}")
                        .cells.front(),
                    Tier::schema, "hits");
  };
  const std::string brief = "hive_schema_cache_ttl: 10";
  CHECK(hits_when(brief, "", "both") == 0);
  CHECK(hits_when("", brief, "both") == 0);
  CHECK(hits_when(brief, "", "loader") == 0);
  CHECK(hits_when("", brief, "loader") == 1);
  CHECK(hits_when(brief, "", "reader") == 1);
  CHECK(hits_when("", brief, "reader") == 0);
  CHECK(hits_when("enable_hive_schema_cache: 0", "", "both") == 0);
}

TEST_CASE("calls are retried through an outage, and fail when attempts run out") {
  const std::string log = "0,read,a;0,alter_schema,a;100,read,b;";
  const std::string down = "metastore: {outages: {at: 0s, lasts: 3s}, backoff: 2s, attempts: ";
  CHECK(value_in(replay_of(log, "{}", down + "3}"), "failed_rate") == 0);
  CHECK(value_in(replay_of(log, "{}", down + "2}"), "failed_rate") == 0.5);
  CHECK(value_in(replay_of(log, "{}", down + "2}"), "refused_calls_per_s") == 0.02);
}

TEST_CASE("a call that has timed out still takes its worker") {
  const Cell cell = replay_of("0,read,a;0,alter_schema,a;6,read,b;", "{}", R"(
metastore: {workers: 1, latency: 1s, timeout: 5s, attempts: 1,
            slow_periods: {at: 0s, lasts: 1s, factor: 8}})");
  CHECK(value_in(cell, "failed_rate") == 0.5);
  CHECK(value_in(cell, "planning_mean_s") == (5 + 3) / 2.0);
}

TEST_CASE("a rate limit refuses the calls beyond it") {
  const Cell cell = replay_of("0,read,a;0,read,b;0,read,c;1,read,d;1,alter_schema,d;", "{}",
                              "metastore: {rate_limit: 2/s, attempts: 1}");
  CHECK(value_in(cell, "failed_rate") == 0.25);
  CHECK(value_in(cell, "metastore_calls_peak_per_s") == 3);
}

TEST_CASE("a metastore that cannot keep up is overloaded, with no rates") {
  const auto cell_at = [](const std::string& rate) {
    return results_of(
               "duration: 1h\nreplications: 1\ntables: {t: {}}\n"
               "metastore: {workers: 1, latency: 100ms}\npolicies: {p: {enabled: false}}\n"
               "queries: {q: {tables: t, arrival: {poisson: " +
               rate + "}}}")
        .cells.front();
  };
  CHECK(cell_at("100000/s").overloaded);
  CHECK(cell_at("11/s").overloaded);
  CHECK(cell_at("10.2/s").overloaded);
  CHECK_FALSE(cell_at("11/s").summary["hit_rate"].value);
  CHECK_FALSE(cell_at("9/s").overloaded);
}

TEST_CASE("a background pass does not reload an entry that has expired and awaits its purge") {
  for (const char* purge : {"eager", "lazy"}) {
    const Cell cell = replay_of("0,read,t;36000,read,t;",
                                std::string("{ttl: 1s, refresh_every: 1h, purge: ") + purge + "}");
    CHECK(value_in(cell, "refresh_calls_per_s") == 0);
  }
}

TEST_CASE("with strictest_in_joins, a join has the shortest TTL of its tables' groups") {
  const auto schema_hits = [](const std::string& rule_of_b, const std::string& is_strictest) {
    const Cell cell = replay_of(
        "0,read,a;30,read,a,,,q1;30,read,b,,,q1;50,read,a;",
        "{ttl: 1h, tables: {b: " + rule_of_b + "}, strictest_in_joins: " + is_strictest + "}",
        "tables: {b: {match: b}}");
    return value_in(cell, Tier::schema, "hits");
  };
  CHECK(schema_hits("{ttl: 10s}", "false") == 2);
  // The join finds a's entry too old, and what it loads has expired by the last query.
  CHECK(schema_hits("{ttl: 10s}", "true") == 0);
  // The join bypasses the cache, and leaves the entry for the last query.
  CHECK(schema_hits("{enabled: false}", "true") == 1);
}

}  // namespace lakesim
