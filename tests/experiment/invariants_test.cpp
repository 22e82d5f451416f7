// What must hold in any scenario, tried on random ones that use every feature at once.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck.h>

#include <cmath>

#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

std::string one_of(const std::vector<std::string>& choices) { return *rc::gen::elementOf(choices); }

std::string random_write() {
  const std::string slow = one_of({"", ", takes: 20s", ", takes: 30s, commit: file_by_file",
                                   ", intermediate: {lasts: 10s}", ", own: true"});
  const std::string kept = one_of({"", ", retention: 0s", ", retention: 1m"});
  const std::string action =
      one_of({"alter_schema", "drop_partition", "append_file", "add_partition" + slow + kept,
              "overwrite_in_place, select: {random: 2}" + slow, "replace_files" + slow,
              "move_partition" + kept, "commit_snapshot, file_size: {grow: 5%}" + kept});
  return fmt::format("{{tables: [parts, flat], schedule: {}, action: {}}}",
                     one_of({"{poisson: 20/h}", "{every: 3m, jitter: 1m}"}), action);
}

std::string random_scenario() {
  const std::string rule = fmt::format(
      "eviction: {}, {}, {}, {}",
      one_of({"lru", "fifo", "clock", "lfu", "arc", "sieve", "s3fifo", "wtinylfu", "guava", "slru",
              "2q", "lirs", "gdsf", "random"}),
      one_of({"ttl: 1m", "ttl: never", "ttl: 2m, ttl_jitter: 50%", "adaptive_ttl: {by: age}",
              "ttl: 20s, expire: after_access", "ttl: 1m, purge: lazy"}),
      one_of({"coalesce: false", "refresh_after: 15s", "refresh_every: 1m, refresh_threads: 2",
              "refresh_every: 30s, refresh_idle: 20s", "refresh_table: {every: 2m}"}),
      one_of({"overlapping_load: keep", "overlapping_load: discard"}));
  const std::string events = one_of({"none", "events", "[events, own_writes]"});
  const std::vector<std::string> parts{
      fmt::format("seed: {}\nwarmup: 1m\nduration: 10m\nreplications: 2",
                  *rc::gen::arbitrary<int>()),
      fmt::format(
          "tables:\n  parts: {{count: 3, partitions: 5, files_per_partition: 3, format: {}, "
          "file_size: {{uniform: [1MB, 9MB]}}}}\n  flat: {{count: 2, format: csv}}",
          one_of({"csv", "json", "csv_gzip", "csv_multiline", "parquet", "orc"})),
      fmt::format(
          "queries:\n  q: {{tables: parts, arrival: {{poisson: 20/m}}, select: {}, read_delay: "
          "{}, joins: {{tables: [flat, parts]}}, without_settings: {}}}",
          one_of({"all", "{latest: 2}", "{random: 2}", "{range: {back: 1, count: 2}}",
                  "{recent: {half_life: 2}}"}),
          one_of({"0s", "{exponential: 10s}"}), one_of({"0", "10%"})),
      fmt::format("writes: {{a: {}, b: {}, c: {}}}", random_write(), random_write(),
                  random_write()),
      "metastore: " +
          one_of({"{}", "{preset: glue, rate_limit: 3/s, attempts: 2}",
                  "{latency: {exponential: 1s}, workers: 12, batch_size: 2, timeout: 3s}"}),
      "object_store: " + one_of({"{}", "{preset: s3, throughput: 1MB/s}"}),
      "reader: " + one_of({"{}", "{preset: listed_length, actions: 2}", "{wait_for_marker: true}",
                           "{staging_copy: true, actions: 2, action_gap: 20s}",
                           "{change_detection: none, get_interruptions: 1/s, task_slots: 1}"}),
      "cluster: " + one_of({"{}", "{nodes: 2, restarts: {every: 4m}}"}),
      fmt::format("policies:\n  off: {{enabled: false}}\n"
                  "  small: {{capacity: 40kB, invalidate_on: {1}, {0}}}\n"
                  "  perfect: {{capacity: 25, invalidate_on: perfect, {0}}}",
                  rule, events)};
  return fmt::format("{}\n", fmt::join(parts, "\n"));
}

double sum_in(const Row& row, std::initializer_list<const char*> metrics) {
  double sum = 0;
  for (const char* metric : metrics) {
    sum += *row[metric].value;
  }
  return sum;
}

std::vector<std::optional<double>> numbers_in(const Results& results) {
  std::vector<std::optional<double>> numbers;
  for (const Cell& cell : results.cells) {
    for (const Estimate& estimate : cell.summary.estimates) {
      numbers.push_back(estimate.value);
      numbers.emplace_back(estimate.interval.value_or(Interval()).high);
    }
  }
  return numbers;
}

}  // namespace

TEST_CASE("the model's invariants hold in random scenarios") {
  CHECK(rc::check([] {
    const std::string yaml = random_scenario();
    RC_LOG() << yaml;
    const Results results = results_of(yaml);
    for (const Cell& cell : results.cells) {
      RC_ASSERT(cell.summary["queries"].value == results.cells[0].summary["queries"].value);
      RC_ASSERT(
          std::abs(sum_in(cell.summary, {"correct_rate", "stale_query_rate", "short_read_rate",
                                         "mixed_read_rate", "failed_rate"}) -
                   1) < 1e-12);
      double lookups = 0;
      for (const Row& tier : cell.tiers) {
        RC_ASSERT(sum_in(tier, {"hits", "misses_cold", "misses_evicted", "misses_expired",
                                "misses_invalidated", "coalesced", "bypassed"}) ==
                  *tier["lookups"].value);
        lookups += *tier["lookups"].value;
      }
      RC_ASSERT(lookups == *cell.summary["lookups"].value);
      for (const Estimate& estimate : cell.summary.estimates) {
        if (estimate.interval) {
          RC_ASSERT(estimate.interval->low <= *estimate.value);
          RC_ASSERT(estimate.interval->high >= *estimate.value);
        }
      }
      RC_ASSERT(*cell.summary["memory_mean_bytes"].value <=
                *cell.summary["memory_peak_bytes"].value * (1 + 1e-9));
    }
    RC_ASSERT(sum_in(results.cells[0].summary, {"stale_lookup_rate", "stale_query_rate", "hits"}) ==
              0);
    RC_ASSERT(*results.cells[1].summary["memory_peak_bytes"].value <= 40000);
    RC_ASSERT(*results.cells[2].summary["entries_peak"].value <= 25);
    RC_ASSERT(*results.cells[2].summary["stale_lookup_rate"].value == 0);
  }));
}

TEST_CASE("a wrong answer that is ruled out never happens") {
  CHECK(rc::check([] {
    Setting setting = parse_yaml(random_scenario(), "test.yaml");
    // With only one kind of write, more is ruled out.
    setting.find("writes")->children.resize(1);
    setting.put_path("tables.parts.fresh_within", Setting::of("5m"));
    const std::string option = one_of({"ignore_missing_files", "ignore_corrupt_files",
                                       "recheck_length", "pinned_at", "parser_mode"});
    setting.put_path("reader." + option, Setting::of(option == "pinned_at"     ? "listing"
                                                     : option == "parser_mode" ? "failfast"
                                                                               : "true"));
    setting.put_path(
        "reader.preset",
        Setting::of(one_of({"spark", "listed_length", "etag_checked", "trino", "trino_native"})));
    RC_LOG() << yaml_document(setting);
    const Scenario scenario = read_scenario(setting);
    const Registries registries;
    Inputs inputs(registries);
    const RunResult run = simulate(Model(scenario, inputs).run(1, 0));
    for (const Scope& tier : run.tiers) {
      RC_ASSERT(tier.risks[Risk::stale_lookup].possible ||
                tier.risks[Risk::stale_lookup].incidents == 0);
    }
    for (const Scope* scope : {&run.total, &run.groups.front(), &run.groups.back()}) {
      for (const Risk risk :
           {Risk::stale, Risk::short_read, Risk::mixed, Risk::failed, Risk::unacceptable}) {
        RC_ASSERT(scope->risks[risk].possible || scope->risks[risk].incidents == 0);
      }
    }
  }));
}

TEST_CASE("the resolved scenario gives the same numbers, on any number of threads") {
  CHECK(rc::check([] {
    const Results first = results_of(random_scenario());
    const int threads = *rc::gen::element(3, 12);  // With 12, each run has a spare one.
    RC_ASSERT(numbers_in(first) == numbers_in(results_of(yaml_document(first.scenario), threads)));
  }));
}

}  // namespace lakesim
