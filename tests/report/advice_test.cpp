// The findings of real runs. Advice is checked by following it.
#include <absl/strings/str_replace.h>

#include <cmath>
#include <map>

#include "report/explain/incident_story.h"
#include "report/findings/findings.h"
#include "report/findings/remedies.h"
#include "report/run/result_charts.h"
#include "report/run/summary_tiles.h"
#include "report/run/terminal.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// What follows the table, as one line.
std::string advice_in(const Results& results) {
  const Findings findings = findings_of(SweepGrid(results));
  std::string text;
  for (const std::string& alert : findings.alerts) {
    text += alert + ' ';
  }
  text += findings.headline + ' ' + findings.standfirst;
  for (const ReportFinding& finding : findings.findings) {
    text += ' ' + finding.text;
  }
  return text;
}

const std::string kAppendedTables = R"(
warmup: 1h
duration: 6h
tables: {t: {count: 5, partitions: 3, fresh_within: 10m}}
queries: {q: {tables: t, arrival: {poisson: 2/m}}}
writes: {w: {tables: t, schedule: {poisson: 1/h}, action: append_file}}
)";

// A nightly job that reads a file whose first upload is partial.
std::string nightly_job(const std::string& write, const std::string& reader = "{}") {
  return R"(
duration: 100d
replications: 2
tables: {t: {partitions: 1, format: csv, file_size: {uniform: [5.6MB, 6MB]}}}
queries: {job: {tables: t, select: {latest: 1}, arrival: {after: w, delay: 1m}, read_delay: 20s}}
policies: {no-cache: {enabled: false, reader: )" +
         reader + R"(}}
writes: {w: {tables: t, schedule: {every: 1d, at: 2h}, takes: {uniform: [30s, 90s]}, )" +
         write + "}}";
}

TEST_CASE("a pick says what its settings are, and perfect invalidation is only a bound") {
  const std::string perfect = "perfect: {invalidate_on: perfect}";
  const std::string in_one_tier = "perfect: {tiers: {files: {invalidate_on: perfect}}}";
  for (const std::string& bound : {perfect, in_one_tier}) {
    CHECK_THAT(advice_in(results_of(kAppendedTables + "policies: {off: {enabled: false}, " + bound +
                                    ", ttl: {ttl: 5m, tiers: {schema: {ttl: 8m}}}}")),
               has("Pick ttl: cache schemas for 8 min; and cache partition names, partitions and "
                   "file listings for 5 min.") &&
                   has("only a bound"));
  }
  CHECK_THAT(advice_in(results_of(kAppendedTables + "policies: {" + perfect +
                                  "}\nsweep: {ttl: [1m, 1h]}")),
             has("Each policy is only a bound") && !has("Pick"));
}

TEST_CASE("a cache that never expires is not picked because the run ended first") {
  const Results results =
      results_of(absl::StrReplaceAll(kAppendedTables, {{"fresh_within: 10m", "fresh_within: 1d"}}) +
                 "policies: {ttl: {ttl: 30m}, forever: {}}");
  REQUIRE(value_in(results.cells[1], "acceptable_rate") == 1);
  CHECK_THAT(advice_in(results), has("Pick ttl") && has("gets worse with time"));
}

TEST_CASE("a badly served table group is said first, and rules its policy out") {
  const Results results = results_of(R"(
warmup: 1h
duration: 1d
replications: 3
tables: {daily: {count: 5}, streaming: {fresh_within: 1s}}
queries:
  most: {tables: daily, arrival: {poisson: 5/m}}
  live: {tables: streaming, arrival: {every: 190m}}
writes: {w: {tables: streaming, schedule: {every: 1m}, action: append_file}}
policies: {today: {ttl: 20h}, off: {enabled: false}}
)");
  REQUIRE(value_in(results.cells[0], "acceptable_rate_low") > 0.99);
  const std::string advice = advice_in(results);
  CHECK(advice.starts_with("Under today, "));
  CHECK_THAT(advice, has("of the queries on 'streaming' are acceptable") && has("Pick off"));
  const std::string screen = terminal_report(results);
  CHECK(screen.find("'streaming'") < screen.find("Pick off"));
}

TEST_CASE("refused calls are said first, even if every retry succeeds") {
  const Results results = results_of(R"(
duration: 10m
replications: 2
tables: {t: {count: 3}}
queries: {q: {tables: t, arrival: {poisson: 1/s, bursts: {size: 10, over: 1s}}}}
metastore: {rate_limit: 4/s, attempts: 50}
policies: {today: {enabled: false}, ttl: {ttl: 5m}}
)");
  REQUIRE(value_in(results.cells[0], "failed_rate") == 0);
  const std::string advice = advice_in(results);
  CHECK(advice.starts_with("Under today, "));
  CHECK_THAT(advice, has(" are refused, and their retries delay planning."));
}

TEST_CASE("with no cache and a partial upload, neither a TTL nor a new partition is offered") {
  const std::string action = GENERATE("add_partition", "overwrite_in_place");
  const std::string write = "action: " + action + ", intermediate: {rows: 70%, lasts: 8s}";
  const Results results = results_of(nightly_job(write));
  const Cell& cell = results.cells.front();
  std::string text = advice_in(results);
  CHECK_THAT(text, has("wait for the write's completion marker"));
  for (const Incident& incident : cell.incidents) {
    text += plain_story(incident_story(incident, cell));
  }
  CHECK_THAT(text,
             !has("TTL") && !has("less time") && !has("new partition") && !has("add_partition"));
}

TEST_CASE("each remedy that is offered loses fewer rows, and is then not offered again") {
  const std::string write = GENERATE("action: add_partition, intermediate: {lasts: 8s}",
                                     "action: overwrite_in_place, intermediate: {lasts: 8s}",
                                     "action: overwrite_in_place");
  const Cell before = results_of(nightly_job(write)).cells.front();
  std::map<std::string, int> offered;
  for (const Incident& incident : before.incidents) {
    for (const Remedy& remedy : remedies_for(incident, setup_of(before))) {
      ++offered[remedy.setting];
    }
  }
  REQUIRE(offered.size() >= 3);
  for (const auto& [setting, times] : offered) {
    CAPTURE(write, setting);
    std::string scenario = nightly_job(write);
    if (setting.starts_with("reader: ")) {
      scenario = nightly_job(write, setting.substr(setting.find('{')));
    } else if (setting.starts_with("action: ")) {
      scenario = nightly_job(setting.substr(0, setting.find(" or ")));
    } else {
      REQUIRE(setting == "read_delay");
      scenario = absl::StrReplaceAll(scenario, {{"read_delay: 20s", "read_delay: 2s"}});
    }
    const Cell after = results_of(scenario).cells.front();
    CHECK(*silent_loss(after.summary) < *silent_loss(before.summary));
    for (const Incident& incident : after.incidents) {
      for (const Remedy& remedy : remedies_for(incident, setup_of(after))) {
        CHECK((remedy.setting != setting || setting == "read_delay"));
      }
    }
  }
}

TEST_CASE("a scenario with no cache shows no hit rate, and no empty plot") {
  const Results results = results_of(nightly_job("action: overwrite_in_place"));
  CHECK_THAT(terminal_report(results), !has("Hit") && !has("memory"));
  const std::vector<Chart> charts = comparison_charts(SweepGrid(results), results.cells.front());
  REQUIRE_FALSE(charts.empty());
  CHECK(charts.front().name == "query-outcomes");
}

TEST_CASE("the tiles count wrong answers by the month, beside those of the baseline") {
  const Results results = results_of(
      absl::StrReplaceAll(nightly_job("action: overwrite_in_place"),
                          {{"policies: {",
                            "baseline: no-cache\npolicies: {pinned: {enabled: false, reader: "
                            "{change_detection: version_id, pinned_at: listing}}, "}}));
  const SweepGrid grid(results);
  Findings findings;
  findings.focus = &results.cells.front();
  const std::vector<Tile> tiles = summary_tiles(grid, findings);
  REQUIRE_FALSE(tiles.empty());
  CHECK(tiles.front().label == "Queries that lose rows");
  CHECK(tiles.front().value == "none seen");
  const double monthly = *silent_loss(results.cells.back().summary) * 365 / 12;
  CHECK(tiles.front().detail == "no-cache: " + std::to_string(std::lround(monthly)) + " a month");
  for (const Tile& tile : tiles) {
    CHECK_THAT(tile.label, !has("Hit") && !has("memory"));
  }
}

TEST_CASE("policies that are alike and cache nothing leave nothing to pick") {
  CHECK_THAT(advice_in(results_of(kAppendedTables +
                                  "policies: {off: {enabled: false}, current: {ttl: 0s}}")),
             has("No policy here caches anything, and no query went wrong.") && !has("Pick") &&
                 !has("Keep"));
}

TEST_CASE("a policy whose answers are too old gets its settings said, and a remedy") {
  CHECK_THAT(advice_in(results_of(
                 kAppendedTables +
                 "policies: {p: {ttl: 2h, ttl_jitter: 10%, coalesce: false, capacity: 1MiB}}")),
             has("Cache all metadata for 2 h (10% jitter), limit the cache to 1 MiB, and do not "
                 "coalesce concurrent loads.") &&
                 has("cache file listings for less time"));
}

TEST_CASE("the pick does not depend on whether a short TTL happened to meet an overwrite") {
  int lucky_seeds = 0;
  for (int seed = 1; seed <= 6; ++seed) {
    const Results results = results_of("seed: " + std::to_string(seed) + R"(
warmup: 1h
duration: 1d
replications: 2
tables: {t: {count: 4, format: csv, file_size: {uniform: [1MB, 2MB]}}}
queries: {q: {tables: t, arrival: {poisson: 1/m}, read_delay: 5s}}
writes: {w: {tables: t, schedule: {poisson: 2/d}, action: overwrite_in_place}}
policies:
  no-cache: {enabled: false}
  short-listings: {ttl: 15m, tiers: {files: {ttl: 1m}}}
  long-listings: {ttl: 15m, tiers: {files: {ttl: 1h}}}
  metastore-only: {ttl: 15m, tiers: {files: {enabled: false}}}
)");
    lucky_seeds +=
        silent_loss(results.cells[1].summary) == silent_loss(results.cells[0].summary) ? 1 : 0;
    CAPTURE(seed);
    CHECK_THAT(advice_in(results),
               has("Pick metastore-only: cache the metastore for 15 min, and do "
                   "not cache file listings."));
  }
  CHECK(lucky_seeds > 0);
}

}  // namespace
}  // namespace lakesim
