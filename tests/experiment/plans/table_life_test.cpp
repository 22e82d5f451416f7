// Tables and partitions that come and go, their age at time 0, and the length of what is rewritten.
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// One table, read at 0 s, 30 s, 60 s and 90 s.
Cell four_reads(const std::string& table, const std::string& writes, const std::string& policy) {
  return results_of("duration: 100s\nreplications: 1\ntables: {t: " + table +
                    "}\nqueries: {q: {tables: t, arrival: {every: 30s, at: 0s}}}\nwrites: {" +
                    writes + "}\npolicies: {p: " + policy + "}")
      .cells.front();
}

std::string write_at(const std::string& time, const std::string& action) {
  return action + ": {tables: t, schedule: {at: " + time + "}, action: " + action + "},";
}

}  // namespace

TEST_CASE("a table made again has new files under its old paths") {
  const std::string table = GENERATE("{}", "{partitions: 3}");
  const std::string writes = write_at("10s", "drop_table") + write_at("20s", "create_table");
  CHECK(value_in(four_reads(table, writes, "{enabled: false}"), "correct_rate") == 1);
  const Cell listings_only =
      four_reads(table, writes, "{enabled: false, tiers: {files: {enabled: true}}}");
  CHECK(value_in(listings_only, "failed_rate") == 0.75);
  CHECK(value_in(listings_only, Tier::files, "hit_rate") == 0.75);
}

TEST_CASE("a table's absence is the right answer, until it is cached past the table's return") {
  const std::string writes = write_at("20s", "drop_table") + write_at("40s", "create_table");
  const std::string schema_only = "{enabled: false, tiers: {schema: {enabled: true, ttl: 29s";
  const Cell uncached = four_reads("{}", writes, schema_only + "}}}");
  CHECK(value_in(uncached, "correct_rate") == 1);
  CHECK(value_in(uncached, Tier::files, "lookups") == 3);

  const auto failures_if = [&](const std::string& cache_missing) {
    return value_in(four_reads("{}", write_at("0s", "drop_table") + write_at("40s", "create_table"),
                               "{cache_missing: " + cache_missing + "}"),
                    "failed_rate");
  };
  CHECK(failures_if("false") == 0);
  CHECK(failures_if("true") == 0.5);
}

TEST_CASE("the empty list of a dropped table's names is stale once the table is back") {
  // The schema is loaded at 0 s and 60 s. The names are loaded at 0 s, and at 30 s they are
  // dropped.
  const Cell cell =
      four_reads("{partitions: 3}", write_at("10s", "drop_table") + write_at("40s", "create_table"),
                 "{enabled: false, tiers: {schema: {enabled: true, ttl: 50s}, partition_names: "
                 "{enabled: true, "
                 "refresh_table: {every: 1d, at: 20s}}}}");
  CHECK(value_in(cell, "stale_query_rate") == 0.75);
}

TEST_CASE("time can go backwards in names that are cached by predicate") {
  const Cell cell = results_of(R"(
duration: 2h
replications: 1
tables: {t: {partitions: 5}}
queries: {q: {tables: t, arrival: {poisson: 10/m}, select: {latest: 1}}}
writes: {w: {tables: t, schedule: {every: 20m}, action: add_partition}}
cluster: {nodes: 4, routing: random}
policies: {p: {ttl: 5m, planning: {names_by: predicate}}})")
                        .cells.front();
  CHECK(value_in(cell, "backwards_rate") > 0);
}

TEST_CASE("a partition that is added again is at its old path") {
  const Cell cell =
      replay_of("0,read,t,d=1;1,drop_partition,t,d=1;2,add_partition,t,d=1;3,read,t,d=1;",
                "{enabled: false, tiers: {files: {enabled: true}}}");
  CHECK(value_in(cell, "failed_rate") == 0.5);
}

TEST_CASE("an overwrite changes a file's length unless it is told to keep it") {
  const auto short_reads = [](const std::string& ttl, const std::string& size) {
    return value_in(results_of(R"(
warmup: 1d
duration: 7d
replications: 1
tables: {t: {count: 20, format: csv, file_size: 5MB}}
queries: {q: {tables: t, arrival: {poisson: 1/m}}}
policies: {p: {ttl: )" + ttl + R"(}}
writes: {w: {tables: t, schedule: {every: 12h}, action: overwrite_in_place)" +
                               size + "}}")
                        .cells.front(),
                    "short_read_rate");
  };
  CHECK(short_reads("1h", "") > 0.005);
  CHECK(short_reads("1d", "") > 10 * short_reads("1h", ""));
  CHECK(short_reads("1d", ", file_size: same") == 0);
}

TEST_CASE("time going backwards in a join is charged only to the group at fault") {
  const Cell cell = results_of(R"(
duration: 1h
replications: 1
tables: {hot: {count: 3}, frozen: {count: 3}}
queries: {q: {tables: hot, joins: [{tables: frozen}], arrival: {poisson: 1/s}}}
writes: {w: {tables: hot, schedule: {poisson: 10/h}, action: alter_schema}}
cluster: {nodes: 4, routing: random}
policies: {p: {ttl: 15m}})")
                        .cells.front();
  CHECK(value_in(cell, "backwards_rate") > 0);
  CHECK(value_in(cell.tables[0], "backwards_rate") == value_in(cell, "backwards_rate"));
  CHECK(value_in(cell.tables[1], "backwards_rate") == 0);
}

TEST_CASE("tables have an age at time 0, so a TTL by age does not depend on the warm-up") {
  const auto hit_rate = [](const std::string& warmup, const std::string& writes) {
    return value_in(results_of("warmup: " + warmup + "\nwrites: {" + writes + R"(}
duration: 6h
replications: 1
tables: {t: {count: 200}}
queries: {q: {tables: t, arrival: {poisson: 10/m}, popularity: uniform}}
policies: {p: {ttl: 6h, adaptive_ttl: {by: age}}})")
                        .cells.front(),
                    Tier::schema, "hit_rate");
  };
  // A table is read 3 times an hour, so one look-up in 19 misses under a TTL of 6 h.
  CHECK(hit_rate("6h", "") == Approx(18.0 / 19).margin(0.005));
  CHECK(hit_rate("7d", "") == Approx(18.0 / 19).margin(0.005));
  const std::string daily = "w: {tables: t, schedule: {poisson: 1/d}, action: alter_schema}";
  CHECK(hit_rate("6h", daily) == Approx(hit_rate("7d", daily)).margin(0.03));
}

}  // namespace lakesim
