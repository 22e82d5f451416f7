// How often intervals cover the closed-form value, over 200 seeds.
#include "experiment/statistics/intervals.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// CSV files overwritten at random, and read two minutes after planning.
Results over_seeds(const std::string& size, const std::string& reads, const std::string& writes) {
  std::vector<int> seeds(200);
  std::iota(seeds.begin(), seeds.end(), 1);
  return results_of(fmt::format(R"({}
warmup: 3h
tables: {{t: {{count: 5, format: csv, file_size: {{uniform: [4MB, 6MB]}}}}}}
queries: {{q: {{tables: t, arrival: {{poisson: {}}}, read_delay: 2m}}}}
writes: {{w: {{tables: t, schedule: {{poisson: {}}}, action: overwrite_in_place}}}}
policies: {{p: {{ttl: 900s, tiers: {{schema: {{enabled: false}}}}}}}}
sweep: {{seed: [{}]}})",
                                size, reads, writes, fmt::join(seeds, ", ")),
                    2);
}

// For 0.01 reads a second of each table and a TTL of 900 s.
struct ClosedForms {
  explicit ClosedForms(double writes_per_s)
      : stale_per_hit(1 + std::expm1(-writes_per_s * 900) / (writes_per_s * 900)),
        staleness((450 - stale_per_hit / writes_per_s) / stale_per_hit),
        short_reads((1 - std::exp(-writes_per_s * 120) * (1 - 0.9 * stale_per_hit)) / 2) {}

  double stale_per_hit;
  double staleness;
  double short_reads;
};

double coverage(const Results& results, const std::string& metric, double truth) {
  double covered = 0;
  for (const Cell& cell : results.cells) {
    const Interval interval = cell.summary[metric].interval.value_or(Interval{-1, -1});
    covered += interval.low <= truth && truth <= interval.high ? 1 : 0;
  }
  return covered / static_cast<double>(results.cells.size());
}

}  // namespace

TEST_CASE("intervals cover the truth 90% to 99% of the time") {
  const auto size = GENERATE("duration: 1d", "duration: 4d\nreplications: 1");
  const Results results = over_seeds(size, "0.05/s", "1/h");
  const ClosedForms truth(1.0 / 3600);
  for (const auto& [metric, value] :
       {std::pair{"hit_rate", 0.45}, std::pair{"stale_lookup_rate", 0.45 * truth.stale_per_hit},
        std::pair{"staleness_mean_s", truth.staleness},
        std::pair{"short_read_rate", truth.short_reads}}) {
    INFO(metric << " with " << size);
    CHECK(coverage(results, metric, value) >= 0.90);
    CHECK(coverage(results, metric, value) <= 0.99);
  }
}

TEST_CASE("intervals still cover the truth when few incidents are expected") {
  // Half of the overwrites make a file longer, so these give about 1, 4 and 16 incidents.
  const double days_between_writes = GENERATE(2.5, 0.625, 0.156);
  const Results results =
      over_seeds("duration: 5h", "0.05/s", fmt::format("1/{}d", days_between_writes));
  const ClosedForms truth(1 / (days_between_writes * 86400));
  CHECK(coverage(results, "short_read_rate", truth.short_reads) >= 0.90);
  CHECK(coverage(results, "stale_lookup_rate", 0.45 * truth.stale_per_hit) >= 0.90);
  CHECK(coverage(results, "acceptable_rate", 1 - truth.short_reads) >= 0.90);
}

TEST_CASE("an event never seen is bounded by the writes, not by the queries") {
  const Cell cell = results_of(R"(
duration: 1d
tables: {t: {format: csv}}
queries: {q: {tables: t, arrival: {poisson: 1/s}}}
writes: {w: {tables: t, schedule: {every: 1h}, action: overwrite_in_place, file_size: same}}
policies: {p: {ttl: 1h}})")
                        .cells.front();
  CHECK(value_in(cell, "short_read_rate") == 0);
  CHECK(value_in(cell, "short_read_rate_high") == Approx(3.69 / 120).epsilon(0.05));
  CHECK(cell.summary["short_read_rate"].has_too_few_incidents());
}

TEST_CASE("what cannot happen is a known zero, and what can is not") {
  // The rates whose intervals have any width, in a run too short for a write to occur.
  const auto possible = [](const std::string& write, const std::string& reader = "{}",
                           const std::string& fresh_within = "1d") {
    const Cell cell = results_of(fmt::format(R"(
duration: 1m
tables: {{t: {{partitions: 2, format: csv, fresh_within: {}}}}}
queries: {{q: {{tables: t, arrival: {{every: 1s}}}}}}
writes: {{w: {{tables: t, schedule: {{at: 1h}}, action: {}}}}}
reader: {}
policies: {{p: {{ttl: 1h}}}})",
                                             fresh_within, write, reader))
                          .cells.front();
    std::string names;
    for (const std::string name : {"short_read", "mixed_read", "failed", "acceptable"}) {
      const bool has_width =
          value_in(cell, name + "_rate_high") > value_in(cell, name + "_rate_low");
      // The findings speak of a rate that may be above zero only if it has too few incidents.
      CHECK(cell.summary[name + "_rate"].has_too_few_incidents() == has_width);
      names += has_width ? name + " " : "";
    }
    return names;
  };
  CHECK(possible("append_file").empty());
  CHECK(possible("append_file", "{}", "1h") == "acceptable ");
  CHECK(possible("replace_files") == "failed acceptable ");
  CHECK(possible("drop_partition") == "failed acceptable ");
  CHECK(possible("commit_snapshot, retention: 1h") == "failed acceptable ");
  CHECK(possible("replace_files", "{ignore_missing_files: true}") ==
        "short_read failed acceptable ");
  CHECK(possible("add_partition, commit: file_by_file, takes: 1m") == "short_read acceptable ");
  CHECK(possible("overwrite_in_place") == "short_read mixed_read acceptable ");
  CHECK(possible("overwrite_in_place", "{preset: etag_checked}") == "failed acceptable ");
  CHECK(possible("overwrite_in_place", "{preset: trino}") ==
        "short_read mixed_read failed acceptable ");
  CHECK(possible("overwrite_in_place", "{staging_copy: true}").empty());
}

TEST_CASE("appends cannot make the metastore's tiers stale") {
  const Cell cell = results_of(R"(
duration: 1m
tables: {t: {partitions: 2}}
queries: {q: {tables: t, arrival: {every: 1s}}}
writes: {w: {tables: t, schedule: {at: 1h}, action: append_file}}
policies: {p: {ttl: 1h}})")
                        .cells.front();
  CHECK(value_in(cell, Tier::partitions, "stale_lookup_rate_high") == 0);
  CHECK(value_in(cell, Tier::files, "stale_lookup_rate_high") > 0);
}

TEST_CASE("a group that is never written can still fail with a group that it is joined to") {
  const Cell cell = results_of(R"(
duration: 1m
tables: {written: {}, joined: {}, alone: {}}
queries:
  q: {tables: written, joins: {tables: joined}, arrival: {every: 1s}}
  r: {tables: alone, arrival: {every: 1s}}
writes: {w: {tables: written, schedule: {at: 1h}, action: replace_files}}
policies: {p: {ttl: 1h}})")
                        .cells.front();
  CHECK(value_in(cell.tables[1], "failed_rate_high") > 0);
  CHECK(value_in(cell.tables[2], "failed_rate_high") == 0);
}

TEST_CASE("replaying the same writes again does not narrow an interval") {
  const auto high_with = [](const std::string& replications) {
    std::string rows = "0,overwrite_in_place,t;";
    for (int time = 1; time < 200; ++time) {
      rows += fmt::format("{},read,t;", time);
    }
    return value_in(replay_of(rows, "{ttl: 5s}", "replications: " + replications),
                    "short_read_rate_high");
  };
  CHECK(high_with("20") == Approx(high_with("1")));
}

TEST_CASE("the commits of one write are one incident") {
  const Cell cell = results_of(R"(
duration: 1h
replications: 1
tables: {t: {files_per_partition: 50}}
queries: {q: {tables: t, arrival: {every: 1s}}}
writes: {w: {tables: t, schedule: {at: 1m}, action: replace_files, commit: file_by_file, takes: 5m}}
policies: {p: {ttl: 5s}})")
                        .cells.front();
  CHECK(cell.summary["short_read_rate"].incidents == 1);
  CHECK(cell.summary["stale_lookup_rate"].incidents == 1);
}

TEST_CASE("policies are compared in pairs, and equal ones show no clear difference") {
  const Results results = results_of(R"(
duration: 2h
tables: {t: {count: 20}}
queries: {q: {tables: t, arrival: {poisson: 1/s, bursts: {size: 20}}}}
policies: {a: {ttl: 60s}, same: {ttl: 60s, capacity: 1GiB}, longer: {ttl: 70s}})");
  const Difference& same = results.cells[1].differences.front();
  const Difference& longer = results.cells[2].differences.front();
  REQUIRE(same.metric == "hit_rate");
  CHECK_FALSE(same.is_clear());
  CHECK(longer.is_clear());
  CHECK(longer.value ==
        value_in(results.cells[2], "hit_rate") - value_in(results.cells[0], "hit_rate"));
}

TEST_CASE("a table group and a stream can be compared in pairs too") {
  const Results results = results_of(R"(
duration: 2h
tables: {t: {count: 20}}
queries: {q: {tables: t, arrival: {poisson: 1/s, bursts: {size: 20}}}}
policies: {a: {ttl: 60s}, same: {ttl: 60s, capacity: 1GiB}})");
  for (const auto rows : {&Cell::tables, &Cell::streams}) {
    const Estimate& first = (results.cells[0].*rows).front()["list_calls_per_s"];
    const Estimate& second = (results.cells[1].*rows).front()["list_calls_per_s"];
    const Interval paired = paired_difference(first, second)->interval;
    CHECK(paired.high - paired.low < (first.interval->high - first.interval->low) / 10);
  }
}

TEST_CASE("precision adds replications until the intervals are that narrow") {
  const Cell cell = results_of(R"(
duration: 1h
precision: 1%
tables: {t: {count: 20}}
queries: {q: {tables: t, arrival: {poisson: 1/s}}}
policies: {p: {ttl: 20s}})")
                        .cells.front();
  CHECK(cell.replications > 5);
  CHECK(value_in(cell, "hit_rate_high") <= 1.01 * value_in(cell, "hit_rate"));
  CHECK(value_in(cell, "metastore_calls_per_s_high") <=
        1.01 * value_in(cell, "metastore_calls_per_s"));
}

}  // namespace lakesim
