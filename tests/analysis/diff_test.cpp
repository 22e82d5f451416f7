#include "analysis/diff/diff.h"

#include <fmt/format.h>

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
  CHECK(changes_of(before, hit_rates("a,ok,0.75,0.74,0.76"), {.tolerance = {0.07}}).empty());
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

TEST_CASE("a value with no interval needs a witness, or else a jump") {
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
  CHECK_THAT(refusal({}), has("has no summary.csv"));
  CHECK_THAT(refusal(hit_rates("a,ok,0.8")), has("summary.csv:2: has 3 fields"));
  CHECK_THAT(refusal(hit_rates("a,ok,nan,0,1")), has("summary.csv:2: hit_rate: 'nan'"));
}

}  // namespace
}  // namespace lakesim
