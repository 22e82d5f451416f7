#include "report/findings/findings.h"

#include "report/text/quantity.h"
#include "tests/report/made_results.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

std::string findings_text(const Results& results) {
  const Findings findings = findings_of(SweepGrid(results));
  std::string text = findings.headline + ' ' + findings.standfirst;
  for (const ReportFinding& finding : findings.findings) {
    text += '\n' + finding.text;
  }
  return text;
}

TEST_CASE("the pick is the lightest load among the safe policies") {
  const std::string text = findings_text(made_results(
      {made_cell("none", {.calls = 100}), made_cell("short-ttl", {.calls = 10, .stale = 0.005}),
       made_cell("long-ttl", {.calls = 1, .stale = 0.2})}));
  CHECK(text.starts_with("Pick short-ttl."));
  CHECK_THAT(text, has("long-ttl makes 90% fewer metastore calls than short-ttl, but 20% of "
                       "queries get an answer that is too old"));
}

TEST_CASE("a policy that loses any rows gives way to one that loses none") {
  const std::string text = findings_text(made_results(
      {made_cell("none", {.calls = 100}), made_cell("ttl", {.calls = 1, .short_reads = 1e-6})}));
  CHECK(text.starts_with("Pick none. No choice with less load was shown to be safe.\n"));
  CHECK_THAT(text, has("about 1 query in 1,000,000 loses rows"));
}

TEST_CASE("wide intervals do not make a policy that loses more rows safe") {
  Results results = made_results({made_cell("none", {.calls = 100, .short_reads = 1e-5}),
                                  made_cell("ttl", {.calls = 1, .short_reads = 1e-3})});
  for (Cell& cell : results.cells) {
    cell.summary["short_read_rate"].interval = {0, 0.01};
  }
  CHECK(findings_text(results).starts_with("Pick none"));
}

TEST_CASE("when all lose rows, the opening says that the pick does") {
  const double loss = GENERATE(0.002, 0.2);
  const Results results = made_results({made_cell("none", {.calls = 100, .short_reads = loss}),
                                        made_cell("ttl", {.calls = 1, .short_reads = loss})});
  const Findings findings = findings_of(SweepGrid(results));
  CHECK_THAT(findings.headline, has(loss < 0.01 ? "Pick ttl" : "No policy is safe"));
  CHECK_THAT(findings.standfirst, has("rows with no error"));
}

TEST_CASE("a policy is not safe while its interval reaches below the bound") {
  Results results = made_results(
      {made_cell("none", {.calls = 100}), made_cell("ttl", {.calls = 1, .stale = 0.009})});
  results.cells[1].summary["acceptable_rate"].interval = {0.985, 0.995};
  CHECK_THAT(findings_text(results), has("Pick none. ttl has less load and may be safe too") &&
                                         has("as few as 98.5% of its queries"));
  results.cells[0].summary["acceptable_rate"].interval = {0.98, 1};
  CHECK_THAT(findings_text(results),
             has("too short to show that any policy is safe") && !has("Pick"));
}

TEST_CASE("no figure is rounded past its limit") {
  CHECK(quantity(32'768, Metric::Unit::entries) == "32,768");
  CHECK(quantity(32'767.6, Metric::Unit::entries) == "32,768");
  CHECK(percent(0.98999) == "98.99%");
  CHECK(percent(0.99) == "99%");
}

TEST_CASE("of nearly equal loads, the one with less memory is picked") {
  CHECK_THAT(findings_text(made_results({made_cell("big", {.calls = 10, .memory = 1e9}),
                                         made_cell("small", {.calls = 10.1})})),
             has("Pick small."));
}

TEST_CASE("an overloaded policy is named and never picked") {
  const Cell stopped = overloaded(made_cell("none", {}));
  CHECK_THAT(findings_text(made_results({stopped, made_cell("ttl", {})})),
             has("Pick ttl.") && has("without bound under none"));
  CHECK_THAT(findings_text(made_results({stopped})), has("nothing to pick"));
}

TEST_CASE("a difference whose interval holds zero is not clear") {
  Results results = made_results({made_cell("a", {.calls = 10}), made_cell("b", {.calls = 8})});
  results.cells[1].differences = {{"metastore_calls_per_s", -2, {-5, 1}}};
  CHECK_THAT(findings_text(results), has("no clear difference from a"));
  results.cells[1].differences = {{"metastore_calls_per_s", -2, {-3, -1}}};
  CHECK_THAT(findings_text(results),
             has("Pick b. That makes 20% fewer metastore calls than a, and no query went wrong.") &&
                 has("2 fewer than a (95% interval 1 to 3)"));
}

TEST_CASE("the opening says what is wrong with the baseline, and the price of putting it right") {
  Results results =
      made_results({made_cell("old", {.calls = 2, .stale = 0.25, .short_reads = 0.02}),
                    made_cell("new", {.calls = 28})});
  results.cells[0].summary["planning_p99_s"].value = 0.2;
  results.cells[1].summary["planning_p99_s"].value = 3;
  // A run has 200 queries in 100 hours, which are 1,460 a month.
  CHECK(
      findings_of(SweepGrid(results)).standfirst ==
      "Under old, about 1 query in 50 loses rows with no error, or 29 a month; and 25% of queries "
      "get an answer that is too old, or 370 a month. With new, no query went wrong. The price is "
      "14 times as many metastore calls and slower planning (3 s at p99, up from 200 ms).");
}

TEST_CASE("a pick is compared with the policy in use, which a tie does not replace") {
  const std::string name = GENERATE("current", "today");
  const auto text_with_rival = [&](double calls) {
    return findings_text(
        made_results({made_cell("none", {.calls = 100}), made_cell("rival", {.calls = calls}),
                      made_cell(name, {.calls = 10})}));
  };
  CHECK(text_with_rival(4).starts_with("Pick rival. That makes 60% fewer metastore calls than " +
                                       name));
  CHECK(text_with_rival(9.9).starts_with("Keep " + name));
}

TEST_CASE("with no writes, the headline praises no policy") {
  const Results results =
      made_results({knowing(made_cell("none", {.calls = 100}), {.writes = false}),
                    knowing(made_cell("forever", {.calls = 1}), {.writes = false})});
  const Findings findings = findings_of(SweepGrid(results));
  CHECK_THAT(findings.headline, has("no writes") && !has("forever"));
  CHECK_THAT(findings.standfirst, has("forever puts the least load") && has("unknown"));
}

TEST_CASE("a lone policy leads with the harm that it does") {
  CHECK(findings_text(made_results({made_cell("p", {.stale = 0.05})}))
            .starts_with(
                "Under p, about 1 query in 20 gets an answer that is too old, or 73 a month."));
}

TEST_CASE("a rate that rests on few incidents is called unsure") {
  Results results = made_results({made_cell("a", {})});
  results.cells[0].summary["short_read_rate"] = {0, Interval{0, 0.03}, 0};
  CHECK_THAT(findings_text(results), has("cannot be ruled out in up to 1 query in 33"));
  results.cells[0].summary["short_read_rate"] = {0.01, Interval{0, 0.03}, 2};
  CHECK_THAT(findings_text(results),
             has("rests on only 2 incidents, and could reach about 1 query in 33, or 44 a month"));
}

TEST_CASE("a swept setting is chosen, and a swept circumstance is not") {
  const std::vector cells{
      made_cell("a", {.calls = 9}, {"1m"}), made_cell("b", {.calls = 5}, {"1m"}),
      made_cell("a", {.calls = 2}, {"1h"}), made_cell("b", {.calls = 5}, {"1h"})};
  CHECK_THAT(findings_text(made_results(cells, {"policies.a.ttl"})), has("Pick a with a.ttl 1h."));
  CHECK_THAT(findings_text(made_results(cells, {"queries.q.read_delay"})),
             has("At read_delay 1m, pick b.") && has("a at read_delay 1h"));
}

TEST_CASE("Belady's policy is a bound, not a pick") {
  const Knowledge keys{.lake = false};
  const Results results =
      made_results({knowing(made_cell("p", {.hit_rate = 0.9}, {"belady"}), keys),
                    knowing(made_cell("p", {.hit_rate = 0.5}, {"lru"}), keys)},
                   {"eviction"});
  CHECK_THAT(findings_text(results),
             has("lru has the highest hit rate, 50%") && has("belady reaches 90%"));
}

TEST_CASE("a key trace is ranked at each capacity") {
  std::vector<Cell> cells;
  for (const char* capacity : {"10", "100"}) {
    cells.push_back(knowing(made_cell("p", {.hit_rate = 0.4}, {"lru", capacity}), {.lake = false}));
    cells.push_back(
        knowing(made_cell("p", {.hit_rate = 0.5}, {"sieve", capacity}), {.lake = false}));
  }
  CHECK_THAT(findings_text(made_results(cells, {"eviction", "capacity"})),
             has("At capacity 100, sieve has") && has("the same at all 2 points"));
}

TEST_CASE("swept values are ordered as quantities") {
  std::vector<Cell> cells;
  for (const char* ttl : {"never", "1h", "90s", "15m"}) {
    cells.push_back(made_cell("p", {}, {ttl}));
  }
  const Results results = made_results(cells, {"ttl"});
  const SweepGrid grid(results);
  CHECK(grid.axes().at(0).values == std::vector<std::string>{"90s", "15m", "1h", "never"});
  CHECK(grid.axes().at(0).unit == Metric::Unit::seconds);
}

}  // namespace
}  // namespace lakesim
