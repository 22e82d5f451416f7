#include "analysis/diff/diff.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck.h>

#include "experiment/statistics/intervals.h"
#include "experiment/statistics/metrics.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

using FileTexts = std::map<std::string, std::string>;

StoredResults stored_files(const FileTexts& files) {
  const Scratch folder;
  for (const auto& [name, text] : files) {
    folder.write(name, text);
  }
  return read_result_folder(folder.path());
}

// Each change as "row: metric kind; ".
std::string changes_of(const FileTexts& before, const FileTexts& after, const Gate& gate = {}) {
  constexpr std::array kKinds{"worse", "emptied", "missing",  "overloaded",
                              "empty", "better",  "recovered"};
  std::string text;
  for (const ComparedRow& row :
       compare_results(stored_files(before), stored_files(after), gate).rows) {
    for (const MetricChange& change : row.changes) {
      text += fmt::format("{}: {} {}; ", row.title, change.metric ? change.metric->name : "row",
                          kKinds.at(static_cast<std::size_t>(change.kind)));
    }
  }
  return text;
}

FileTexts summary_of(const std::string& columns, const std::string& rows) {
  return {{"summary.csv", "policy,status," + columns + "\n" + rows + "\n"}};
}

FileTexts hit_rates(const std::string& rows) {
  return summary_of("hit_rate,hit_rate_low,hit_rate_high", rows);
}

TEST_CASE("a change counts only beyond the intervals and the tolerance, in the worse direction") {
  const FileTexts before = hit_rates("a,ok,0.8,0.79,0.81");
  CHECK(changes_of(before, hit_rates("a,ok,0.785,0.775,0.795")).empty());
  CHECK(changes_of(before, hit_rates("a,ok,0.75,0.74,0.76")) == "a: hit_rate worse; ");
  CHECK(changes_of(before, hit_rates("a,ok,0.85,0.84,0.86")) == "a: hit_rate better; ");
  CHECK(changes_of(before, hit_rates("a,ok,0.75,0.74,0.76"), {.tolerance = {0.26}}).empty());
}

TEST_CASE("the more values are compared, the further one must move") {
  std::string others;
  for (int row = 0; row < 500; ++row) {
    others += fmt::format("\np{},ok,0.5,0.49,0.51", row);
  }
  const std::string before = "a,ok,0.8,0.79,0.81";
  const std::string after = "a,ok,0.775,0.765,0.785";
  CHECK(changes_of(hit_rates(before), hit_rates(after)) == "a: hit_rate worse; ");
  CHECK(changes_of(hit_rates(before + others), hit_rates(after + others)).empty());
}

TEST_CASE("a row that is missing, overloaded or empty fails, and a new one does not") {
  const FileTexts before = hit_rates("a,ok,0.8,0.79,0.81\nb,overloaded,,,");
  CHECK(changes_of(before, hit_rates("b,overloaded,,,\nc,ok,0,0,0")) == "a: row missing; ");
  CHECK(changes_of(before, hit_rates("a,overloaded,,,\nb,ok,0,0,0")) ==
        "a: row overloaded; b: row recovered; ");
  CHECK(changes_of(before, hit_rates("a,ok,,,\nb,overloaded,,,")) == "a: row empty; ");

  FileTexts with_tiers = before;
  with_tiers["tiers.csv"] = "policy,tier,status,hit_rate\na,files,ok,0.5\n";
  CHECK(changes_of(with_tiers, before) == "a, tier files: row missing; ");
}

TEST_CASE("a value that becomes unknown fails, but a staleness that is gone does not") {
  const std::string columns = "hit_rate,stale_lookup_rate,staleness_max_s";
  const FileTexts before = summary_of(columns, "a,ok,0.5,0.1,60");
  CHECK(changes_of(before, summary_of(columns, "a,ok,0.5,0,")) ==
        "a: stale_lookup_rate better; a: staleness_max_s better; ");
  CHECK(changes_of(before, summary_of(columns, "a,ok,0.5,,")) ==
        "a: stale_lookup_rate emptied; a: staleness_max_s emptied; ");
}

TEST_CASE("one wrong read fails where none was possible, but not where none was seen") {
  const std::string columns = "short_read_rate,short_read_rate_low,short_read_rate_high";
  const FileTexts once = summary_of(columns, "a,ok,0.001,0.00003,0.005");
  CHECK(changes_of(summary_of(columns, "a,ok,0,0,0"), once) == "a: short_read_rate worse; ");
  CHECK(changes_of(summary_of(columns, "a,ok,0,0,0.004"), once).empty());
}

TEST_CASE("the tolerance on a rate near 1 is a share of its complement") {
  const Gate gate{.tolerance = {0.05}};
  const FileTexts before = summary_of("acceptable_rate", "a,ok,0.999");
  CHECK(changes_of(before, summary_of("acceptable_rate", "a,ok,0.99896"), gate).empty());
  CHECK(changes_of(before, summary_of("acceptable_rate", "a,ok,0.9989"), gate) ==
        "a: acceptable_rate worse; ");
}

TEST_CASE("failed, short and mixed reads are gated unless they are ignored by name") {
  for (const std::string name : {"failed_rate", "short_read_rate", "mixed_read_rate"}) {
    const FileTexts before = summary_of("hit_rate," + name, "a,ok,0.5,0.01");
    const FileTexts after = summary_of("hit_rate," + name, "a,ok,0.5,0.02");
    CHECK(changes_of(before, after, {.metrics = {metric_index("hit_rate")}}) ==
          "a: " + name + " worse; ");
    CHECK(changes_of(before, after, {.ignored = {metric_index(name)}}).empty());
  }
}

TEST_CASE("every metric that can be gated has an interval, or proxies that have one") {
  for (std::size_t i = 0; i < metrics().size(); ++i) {
    INFO(metrics()[i].name);
    if (metrics()[i].better != Metric::Better::neither) {
      CHECK(metrics()[i].has_interval == gatings()[i].proxies.front().empty());
    }
    for (const std::string_view proxy : gatings()[i].proxies) {
      CHECK((proxy.empty() || metrics()[metric_index(proxy)].has_interval));
    }
  }
}

// The folder of a run of a million queries, in which each incident caused this many short reads.
FileTexts short_reads_by_incident(std::vector<int> counts, int seed = 1) {
  constexpr double kQueries = 1e6;
  double wrong = 0;
  Clusters clusters;
  for (const int count : counts) {
    wrong += count;
    clusters.incidents += count > 0 ? 1 : 0;
    clusters.sum_of_squares += static_cast<double>(count) * count;
  }
  const auto [low, high] = cluster_interval(wrong, kQueries, clusters);
  FileTexts files = summary_of(
      "queries,short_read_rate,short_read_rate_low,short_read_rate_high,acceptable_rate,"
      "acceptable_rate_low,acceptable_rate_high",
      fmt::format("a,ok,{},{},{},{},{},{},{}", kQueries, wrong / kQueries, low / kQueries,
                  high / kQueries, 1 - wrong / kQueries, 1 - high / kQueries, 1 - low / kQueries));
  counts.resize(kIncidentBuckets);
  files["pairs.csv"] =
      fmt::format("policy,row,metric,parts\na,,short_read_rate,{0}\na,,acceptable_rate,{0}\n",
                  fmt::join(counts, " "));
  files["scenario.yaml"] = fmt::format("seed: {}\n", seed);
  return files;
}

TEST_CASE("on one seed, a small rise in most incidents fails, although the intervals overlap") {
  const FileTexts before = short_reads_by_incident(std::vector(20, 4));
  CHECK(changes_of(before, short_reads_by_incident(std::vector(20, 5))) ==
        "a: short_read_rate worse; a: acceptable_rate worse; ");
  CHECK(changes_of(before, short_reads_by_incident(std::vector(20, 5), 2)).empty());
  std::vector<int> either_way(20, 3);
  std::fill_n(either_way.begin(), 12, 7);
  CHECK(changes_of(before, short_reads_by_incident(either_way)).empty());
}

TEST_CASE("a stream's rows are compared in pairs too") {
  const auto as_stream = [](int short_reads) {
    FileTexts files = short_reads_by_incident(std::vector(20, 4));
    FileTexts own = short_reads_by_incident(std::vector(20, short_reads));
    files["streams.csv"] = absl::StrReplaceAll(
        own["summary.csv"], {{"policy,", "policy,stream,"}, {"\na,", "\na,etl,"}});
    files["pairs.csv"] = absl::StrReplaceAll(own["pairs.csv"], {{"a,,", "a,stream:etl,"}});
    return files;
  };
  CHECK(changes_of(as_stream(4), as_stream(5)) ==
        "a, stream etl: short_read_rate worse; a, stream etl: acceptable_rate worse; ");
}

TEST_CASE("equal hits remove the noise only if the caches held the same entries") {
  const auto run = [](const std::string& entries_and_failures) {
    FileTexts files =
        summary_of("lookups,hits,entries_mean,failed_rate,failed_rate_low,failed_rate_high",
                   "a,ok,900,700," + entries_and_failures + ",0.001,0.1");
    files["scenario.yaml"] = "seed: 1\n";
    return files;
  };
  CHECK(changes_of(run("5.25,0.01"), run("5.25,0.02")) == "a: failed_rate worse; ");
  CHECK(changes_of(run("5.25,0.01"), run("5.26,0.02")).empty());
}

TEST_CASE("more harm never turns a failure into a pass") {
  int failures = 0;
  int passes = 0;
  CHECK(rc::check([&] {
    const auto up_to = [](int most) { return *rc::gen::resize(100, rc::gen::inRange(0, most)); };
    std::vector<int> counts(1 + up_to(40));
    std::ranges::generate(counts, [&] { return up_to(6); });
    const StoredResults before = stored_files(short_reads_by_incident(counts));
    const int seed = 1 + up_to(2);
    const Gate gate{.tolerance = {up_to(2) * 0.05}};
    bool has_failed = false;
    for (int step = 0; step < 6; ++step) {
      // Either a little more in many incidents, or one huge incident that widens the interval.
      if (up_to(2) == 0) {
        std::ranges::for_each(counts, [&](int& count) { count += up_to(2); });
      } else {
        counts[up_to(static_cast<int>(counts.size()))] += up_to(10 << (2 * step));
      }
      const bool fails =
          compare_results(before, stored_files(short_reads_by_incident(counts, seed)), gate)
              .fails();
      RC_ASSERT(fails || !has_failed);
      has_failed = fails;
      ++(fails ? failures : passes);
    }
  }));
  CHECK(failures > 50);
  CHECK(passes > 50);
}

TEST_CASE("a value with no interval needs a proxy, or else a jump") {
  const auto planning = [](const std::string& values) {
    return summary_of("planning_mean_s,planning_mean_s_low,planning_mean_s_high,planning_p99_s",
                      "a,ok," + values);
  };
  const Gate gate{.metrics = {metric_index("planning_p99_s")}};
  const FileTexts before = planning("1,0.99,1.01,10");
  CHECK(changes_of(before, planning("1,0.99,1.01,20"), gate).empty());
  CHECK(changes_of(before, planning("1.2,1.19,1.21,12"), gate) == "a: planning_p99_s worse; ");
  CHECK(changes_of(before, planning("1,0.99,1.01,60"), gate) == "a: planning_p99_s worse; ");
}

TEST_CASE("totals are compared for the same number of queries") {
  const FileTexts before = summary_of("queries,rows_lost", "a,ok,100,50");
  CHECK(changes_of(before, summary_of("queries,rows_lost", "a,ok,200,100")).empty());
  CHECK(changes_of(before, summary_of("queries,rows_lost", "a,ok,50,50")) ==
        "a: rows_lost worse; ");
}

TEST_CASE("other versions' columns, and swept paths in another order, still pair up") {
  const FileTexts older{
      {"summary.csv", "\xef\xbb\xbfpolicy,x,y,hit_rate,retired\r\n'=a,1,2,0.8,z\r\n"}};
  const FileTexts newer{{"summary.csv",
                         "policy,y,x,status,hit_rate,hit_rate_low,hit_rate_high,failed_rate\n"
                         "'=a,2,1,ok,0.5,0.49,0.51,0.2\n"}};
  CHECK(changes_of(older, newer) == "=a, x=1, y=2: hit_rate worse; ");
  CHECK(changes_of(newer, older) == "=a, y=2, x=1: hit_rate better; ");
  CHECK(changes_of(newer, older, {.metrics = {metric_index("failed_rate")}}) ==
        "=a, y=2, x=1: failed_rate emptied; ");
}

TEST_CASE("a gate that could not fail, or a damaged file, is refused") {
  const FileTexts good = hit_rates("a,ok,0.8,0.79,0.81");
  const auto refusal = [&](const FileTexts& before, const Gate& gate = {}) {
    return error_of([&] { changes_of(before, good, gate); });
  };
  CHECK_THAT(refusal(good, {.metrics = {metric_index("hits")}}), has("neither more nor less"));
  CHECK_THAT(refusal(good, {.metrics = {metric_index("failed_rate")}}), has("have no value"));
  CHECK_THAT(refusal(hit_rates("")), has("could not fail"));
  const std::vector<std::size_t> hit_rate{metric_index("hit_rate")};
  CHECK_THAT(refusal(good, {.metrics = hit_rate, .ignored = hit_rate}), has("both gated and"));
  CHECK_THAT(refusal(good, {.ignored = hit_rate}), has("could not fail"));
  FileTexts bad_pairs = good;
  bad_pairs["pairs.csv"] = "policy,row,metric,parts\na,,hit_rate,1 x\n";
  CHECK_THAT(refusal(bad_pairs), has("pairs.csv:2: parts: 'x'"));
  CHECK_THAT(refusal({}), has("has no summary.csv"));
  CHECK_THAT(refusal(hit_rates("a,ok,0.8")), has("summary.csv:2: has 3 fields"));
  CHECK_THAT(refusal(hit_rates("a,ok,nan,0,1")), has("summary.csv:2: hit_rate: 'nan'"));
}

}  // namespace
}  // namespace lakesim
