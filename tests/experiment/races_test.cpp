// Overwrite races through whole scenarios.
#include <fmt/format.h>
#include <rapidcheck.h>

#include <cmath>

#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// Under `etag_checked` a query fails exactly when its file differs from the listed one.
Cell race_of_changed_files(const std::string& schedule, const std::string& delay,
                           const std::string& policy) {
  return results_of(fmt::format(R"(
    warmup: 2h
    duration: 1d
    replications: 4
    tables: {{t: {{count: 100, format: csv}}}}
    queries: {{q: {{tables: t, arrival: {{poisson: 1/s}}, read_delay: {}}}}}
    writes: {{w: {{tables: t, schedule: {}, action: overwrite_in_place}}}}
    reader: {{preset: etag_checked}}
    policies: {{p: {}}})",
                                delay, schedule, policy))
      .cells.front();
}

TEST_CASE("The chance that a listed file has changed agrees with theory") {
  const double mu = 1.0 / 3600;
  const double hit_rate = 9.0 / 10;  // Nine reads in a TTL follow each miss.
  const double stale_share = 1 - (1 - std::exp(-mu * 900)) / (mu * 900);
  const std::string uncached = "{enabled: false}";
  const auto [schedule, delay, policy, expected] =
      GENERATE_COPY(table<std::string, std::string, std::string, double>(
          {{"{poisson: 1/h}", "2m", uncached, 1 - std::exp(-mu * 120)},
           {"{every: 1h}", "30m", uncached, 0.5},
           {"{every: 1h}", "61m", uncached, 1},
           {"{poisson: 1/h}", "{exponential: 30m}", uncached, mu * 1800 / (1 + mu * 1800)},
           {"{poisson: 1/h}", "2m", "{ttl: 900s}",
            1 - std::exp(-mu * 120) * (1 - hit_rate * stale_share)}}));
  INFO(schedule << ", " << delay << ", " << policy);
  // About 9,600 writes give a standard error near 1.4% of the rate.
  CHECK(value_in(race_of_changed_files(schedule, delay, policy), "failed_rate") ==
        Approx(expected).epsilon(0.04));
}

// Every hour a write starts on one table, and `after` later a query arrives. Files grow by 2%.
struct HourlyRace {
  std::string write = "action: overwrite_in_place";
  std::string after = "0s";
  std::string read_delay = "0s";
  int files = 1;
  std::string store = "{preset: instant}";

  Cell under(const std::string& reader, const std::string& cache = "enabled: false") const {
    return results_of(fmt::format(R"(
      duration: 10h
      replications: 1
      tables: {{t: {{partitions: 1, format: csv, file_size: 1MB, files_per_partition: {}}}}}
      writes: {{w: {{tables: t, schedule: {{every: 1h, at: 0s}}, file_size: {{grow: 2%}}, {}}}}}
      queries:
        q: {{tables: t, arrival: {{every: 1h, at: {}}}, select: {{latest: 1}}, read_delay: {}}}
      object_store: {}
      policies: {{p: {{{}, reader: {{{}}}}}}})",
                                  files, write, after, read_delay, store, cache, reader))
        .cells.front();
  }
};

constexpr const char* kPinned = "change_detection: version_id, pinned_at: listing";

// The file takes 10 s or more to read, and is overwritten 5 s in.
HourlyRace overwritten_mid_read() {
  return {.after = "3595s", .store = "{preset: instant, throughput: 100kB/s}"};
}

TEST_CASE("Each of the three mechanisms is counted on its own") {
  const auto counts = [](const Cell& cell) {
    return std::vector{value_in(cell, "races_stale_length"), value_in(cell, "races_between_tasks"),
                       value_in(cell, "races_resumed_get")};
  };
  const HourlyRace before_read{.after = "59m", .read_delay = "2m"};
  CHECK(counts(before_read.under("")) == std::vector<double>{10, 0, 0});
  const HourlyRace mid_read = overwritten_mid_read();
  CHECK(counts(mid_read.under("")) == std::vector<double>{0, 0, 0});
  CHECK(counts(mid_read.under("max_split_size: 100kB, task_slots: 1")) ==
        std::vector<double>{0, 10, 0});
  CHECK(counts(mid_read.under("change_detection: none, get_interruptions: 100/s")) ==
        std::vector<double>{0, 0, 10});
}

TEST_CASE("Rows are duplicated and torn when their width changes under a reader") {
  HourlyRace race = overwritten_mid_read();
  race.write += ", row_size: {uniform: [90B, 110B]}";
  CHECK(value_in(race.under("max_split_size: 100kB, task_slots: 1"), "rows_duplicated") > 0);
  CHECK(value_in(race.under("change_detection: none, get_interruptions: 100/s"), "rows_torn") > 0);
}

TEST_CASE("A later action reads the old plan again, unless the files were copied or checked") {
  const HourlyRace race{.after = "59m"};
  CHECK(value_in(race.under("actions: 2"), "correct_rate") == 1);
  const std::string twice = "actions: 2, action_gap: 2m";
  CHECK(value_in(race.under(twice), "short_read_rate") == 1);
  CHECK(value_in(race.under(twice + ", staging_copy: true"), "correct_rate") == 1);
  CHECK(value_in(race.under(twice + ", recheck_length: true"), "correct_rate") == 1);
}

TEST_CASE("An upload is invisible until it ends, and a marker waits for it") {
  HourlyRace race{.write = "action: overwrite_in_place, takes: 10m", .after = "5m"};
  CHECK(value_in(race.under(""), "correct_rate") == 1);
  race.read_delay = "6m";
  CHECK(value_in(race.under(""), "short_read_rate") == 1);
  const Cell waiting = race.under("wait_for_marker: true");
  CHECK(value_in(waiting, "correct_rate") == 1);
  CHECK(value_in(waiting, "planning_mean_s") == Approx(300));
}

TEST_CASE("A marker does not stop the next run's overwrite") {
  const HourlyRace race{.after = "59m", .read_delay = "2m"};
  CHECK(value_in(race.under("wait_for_marker: true"), "short_read_rate") == 1);
}

TEST_CASE("An intermediate output is short whether it is read before or after the full one") {
  HourlyRace race{.write = "action: overwrite_in_place, intermediate: {rows: 70%, lasts: 1m}",
                  .after = "30s"};
  CHECK(value_in(race.under(""), "races_unfinished_write") == 10);
  race.read_delay = "1m";
  CHECK(value_in(race.under(""), "races_stale_length") == 10);
  CHECK(value_in(race.under("wait_for_marker: true"), "correct_rate") == 1);
}

TEST_CASE("A listing taken during a file-by-file commit loses rows for its whole TTL") {
  const Results results = results_of(R"(
    duration: 1h
    replications: 1
    tables: {t: {partitions: 1, files_per_partition: 4, file_size: 1MB}}
    writes: {w: {tables: t, schedule: {at: 0s}, action: add_partition, takes: 4m,
                 commit: file_by_file}}
    queries: {q: {tables: t, arrival: {every: 5m, at: 90s}, select: {latest: 1}}}
    policies:
      uncached: {enabled: false}
      cached: {ttl: 30m}
      marker: {ttl: 30m, reader: {wait_for_marker: true}})");
  CHECK(value_in(results.cells[0], "rows_lost") == 30'000);
  CHECK(value_in(results.cells[1], "races_unfinished_write") == 6);
  CHECK(value_in(results.cells[1], "rows_lost") == 6 * 30'000);
  CHECK(value_in(results.cells[2], "correct_rate") == 1);
}

TEST_CASE("A half-done overwrite harms only a reader that takes its files from that state") {
  HourlyRace race{.write = "action: overwrite_in_place, takes: 4m, commit: file_by_file",
                  .after = "30s",
                  .read_delay = "2m",
                  .files = 4};
  CHECK(value_in(race.under("staging_copy: true"), "races_unfinished_write") == 10);
  CHECK(value_in(race.under(kPinned), "correct_rate") == 1);

  race.after = "150s";
  CHECK(value_in(race.under("staging_copy: true"), "correct_rate") == 1);
  CHECK(value_in(race.under(kPinned), "races_unfinished_write") == 10);

  // Every file is open, or copied, before the first is replaced.
  race = {race.write, "55s", "0s", 4, overwritten_mid_read().store};
  CHECK(value_in(race.under("preset: etag_checked"), "correct_rate") == 1);
  CHECK(value_in(race.under("staging_copy: true"), "correct_rate") == 1);
}

TEST_CASE("Each remedy in the reader ends a cached stale length, at its own price") {
  const HourlyRace race{.after = "30m"};
  const auto cached = [&](const std::string& reader) { return race.under(reader, "ttl: 1d"); };
  CHECK(value_in(cached(""), "short_read_rate") == Approx(0.9));
  CHECK(value_in(cached("preset: etag_checked"), "failed_rate") == Approx(0.9));
  CHECK(value_in(cached(kPinned), "stale_query_rate") == Approx(0.9));
  for (const char* remedy : {"staging_copy: true", "recheck_length: true"}) {
    CHECK(value_in(cached(remedy), "correct_rate") == 1);
    CHECK(value_in(cached(remedy), "remedy_requests_per_s") == Approx(1.0 / 3600));
  }
}

TEST_CASE("A length check leaves an overwrite between tasks, and a staging copy does not") {
  const std::string waves = "max_split_size: 100kB, task_slots: 1, ";
  CHECK(value_in(overwritten_mid_read().under(waves + "recheck_length: true"), "correct_rate") ==
        0);
  CHECK(value_in(overwritten_mid_read().under(waves + "staging_copy: true"), "correct_rate") == 1);
}

TEST_CASE("Short retention under a long TTL fails queries, or hides their loss") {
  HourlyRace race{.write = "action: commit_snapshot", .after = "30m"};
  CHECK(value_in(race.under("", "ttl: 1d"), "stale_query_rate") == Approx(0.9));
  race.write += ", retention: 10m";
  CHECK(value_in(race.under("", "ttl: 1d"), "failed_rate") == Approx(0.9));
  CHECK(value_in(race.under("", "ttl: 5m"), "correct_rate") == 1);
  // A table format never skips a missing file, but a reader of Hive tables can.
  const std::string skipping = "ignore_missing_files: true";
  CHECK(value_in(race.under(skipping, "ttl: 1d"), "failed_rate") == Approx(0.9));
  race.write = "action: move_partition, retention: 10m";
  CHECK(value_in(race.under(skipping, "ttl: 1d"), "short_read_rate") == Approx(0.9));
}

TEST_CASE("ETag checks, snapshots and a partition per run lose nothing silently") {
  double overwrites_caught = 0;
  CHECK(rc::check([&] {
    const auto any_of = [](auto... options) { return *rc::gen::element<std::string>(options...); };
    const std::string action = any_of("overwrite_in_place", "replace_files", "append_file",
                                      "commit_snapshot", "add_partition");
    const bool immutable = action == "commit_snapshot" || action == "add_partition";
    const std::string preset = immutable ? any_of("spark", "listed_length") : "etag_checked";
    const std::string yaml = fmt::format(
        R"(
      seed: {}
      duration: 2h
      replications: 1
      tables:
        t: {{count: 2, partitions: 2, files_per_partition: {}, format: {}, block_size: 300kB,
            file_size: {}}}
      writes:
        w: {{tables: t, schedule: {{poisson: 20/h}}, action: {}, takes: {},
            row_size: {{uniform: [50B, 150B]}}{}}}
      queries:
        q: {{tables: t, arrival: {{poisson: 2/m}}, select: {{latest: {}}}, read_delay: {}}}
      metastore: {{preset: glue}}
      object_store: {{preset: s3, throughput: 50kB/s}}
      reader: {{preset: {}, attempts: {}, max_split_size: 400kB, task_slots: 2, actions: {},
               get_interruptions: 1/m}}
      policies: {{p: {}}})",
        *rc::gen::arbitrary<std::uint16_t>(), any_of("1", "3"),
        any_of("csv", "json", "csv_gzip", "csv_multiline", "parquet", "orc"),
        any_of("1MB", "{uniform: [1kB, 2MB]}", "{choice: [0B, 1MB]}"), action, any_of("0s", "2m"),
        immutable ? any_of("", ", retention: 1m") : "", any_of("1", "2"), any_of("0s", "3m"),
        preset, any_of("1", "4"), any_of("1", "2"),
        any_of("{enabled: false}", "{ttl: 10m}", "{ttl: 1d}"));
    RC_LOG(yaml);
    const Row summary = results_of(yaml).cells.front().summary;
    RC_ASSERT(summary.column("short_read_rate") == 0.0);
    RC_ASSERT(summary.column("mixed_read_rate") == 0.0);
    RC_ASSERT(summary.column("rows_lost") == 0.0);
    overwrites_caught += immutable ? 0 : *summary.column("failed_rate");
  }));
  CHECK(overwrites_caught > 1);  // The races were there to be lost.
}

}  // namespace
}  // namespace lakesim
