#include "report/run/output.h"

#include <absl/strings/str_split.h>

#include <cstdlib>
#include <map>

#include "report/charts/chart.h"
#include "report/html/html.h"
#include "report/run/result_charts.h"
#include "report/run/result_tables.h"
#include "tests/report/made_results.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

std::map<std::string, std::string> csv_row_at(const std::string& csv, std::size_t row) {
  const std::vector<std::string> names = absl::StrSplit(lines_in(csv).at(0), ',');
  const std::vector<std::string> fields = absl::StrSplit(lines_in(csv).at(row), ',');
  REQUIRE(names.size() == fields.size());
  std::map<std::string, std::string> named;
  for (std::size_t i = 0; i < names.size(); ++i) {
    named[names[i]] = fields[i];
  }
  return named;
}

// The text in the SVG of a line that runs through `values`, each followed by a semicolon.
std::string tick_labels(const Chart::Axis& axis, const std::vector<double>& values) {
  Chart chart{.x = {.categories = std::vector<std::string>(values.size())}, .y = axis};
  std::vector<Chart::Point>& points = chart.series.emplace_back().points;
  for (const double value : values) {
    points.push_back({static_cast<double>(points.size()), value});
  }
  std::vector<std::string> warnings;
  const std::vector<std::string> parts = absl::StrSplit(draw_charts({&chart, 1}, warnings)[0], '>');
  std::string labels;
  for (const std::string& part : parts) {
    const std::size_t end = std::min(part.find("</text"), part.find("</tspan"));
    if (end != std::string::npos && end > 0) {
      labels += part.substr(0, end) + ";";
    }
  }
  return labels;
}

class ChangedPath {
 public:
  explicit ChangedPath(const std::filesystem::path& folder) : before_(std::getenv("PATH")) {
    setenv("PATH", folder.c_str(), 1);
  }
  ~ChangedPath() { setenv("PATH", before_.c_str(), 1); }

 private:
  std::string before_;
};

TEST_CASE("CSV keeps counts exact, rates precise, names inert and unknowns empty") {
  const Scratch out;
  std::vector<std::string> warnings;
  write_results(
      made_results({made_cell("=cmd()", {.stale = 1.0 / 3, .short_reads = 1.0 / 7}, {"1m"}),
                    overloaded(made_cell("b", {}, {"1m"}))},
                   {"ttl"}),
      out.path(), false, warnings);
  auto first = csv_row_at(out.read("summary.csv"), 1);
  CHECK(first["policy"] == "'=cmd()");
  CHECK(first["lookups"] == "12345678901234");
  CHECK(first["hit_rate_low"] == "0.81");
  CHECK(first.at("staleness_p99_s").empty());
  CHECK(std::stod(first["correct_rate"]) + std::stod(first["stale_query_rate"]) +
            std::stod(first["short_read_rate"]) ==
        Approx(1).epsilon(1e-11));
  auto second = csv_row_at(out.read("summary.csv"), 2);
  CHECK(second["status"] == "overloaded");
  CHECK(second.at("hit_rate").empty());
  CHECK(out.read("tiers.csv").starts_with("policy,ttl,tier,status,lookups,"));
  CHECK(csv_row_at(out.read("tables.csv"), 1)["tables"] == "'=events");
  CHECK(csv_row_at(out.read("timeline.csv"), 2)["start_s"] == "7200");
  CHECK_FALSE(exists(out.path() / "differences.csv"));
  CHECK_FALSE(exists(out.path() / "plots"));
  CHECK_THAT(out.read("report.html"), has("20-fold") && !has("<img"));
}

TEST_CASE("users' text stays text in the page") {
  const std::string name = "<script>\"&";
  Results results = made_results(
      {made_cell(name, {.short_reads = 0.1}, {name}), made_cell(name, {}, {"2"})}, {name});
  results.name = name;
  results.scenario.put(name, Setting::of(name));
  results.notes = results.warnings = {name};
  results.verdicts = {{false, name}};
  results.accounts = {{name, name, 1, {{name, 1}}}};
  results.cells[0].incidents = {made_short_read()};
  results.cells[0].incidents[0].table = results.cells[0].incidents[0].partition = name;
  const Scratch out;
  std::vector<std::string> warnings;
  write_results(results, out.path(), true, warnings);
  CHECK(warnings.empty());
  CHECK_THAT(out.read("report.html"),
             has("&lt;script&gt;&quot;&amp;") && !has("<script") && has("<img") && has("39,807"));
}

TEST_CASE("users' text stays text in every kind of chart") {
  const auto [typed, in_svg] =
      GENERATE(table<std::string, std::string>({{"`echo x`", "`echo x`"},
                                                {"@m 'a' \"b\"", "@m 'a' \"b\""},
                                                {"a_b^c{/d}\\n", "a_b^c{/d}\\n"},
                                                {"a\nEND\nexit", "a\\x0aEND\\x0aexit"},
                                                {"5%d 缓存", "5%d 缓存"},
                                                {"<b>&#x0;", "&#x3c;b&#x3e;&#x26;#x0;"},
                                                {"\xff", "\\xff"}}));
  std::vector<Chart> charts;
  using enum Chart::Kind;
  for (const Chart::Kind kind : {line, step, bar, stacked_bar, scatter, heat_map}) {
    charts.push_back({kind,
                      "c",
                      typed,
                      "",
                      {.label = typed, .categories = {typed, "b"}},
                      {typed},
                      typed,
                      {{typed, {}, {{0, 1}, {1, 2, Interval{1, 3}}}}}});
  }
  std::vector<std::string> warnings;
  for (const std::string& svg : draw_charts(charts, warnings)) {
    // The title, an axis, a category and the series.
    const std::vector<std::string> parts = absl::StrSplit(svg, ">" + in_svg + "<");
    CHECK(parts.size() > 4);
    CHECK_THAT(svg, !has("<b>") && !has("&#x0;"));
  }
  CHECK(warnings.empty());
}

TEST_CASE("without a working gnuplot everything else is written") {
  const Scratch out;
  const Scratch programs;
  if (GENERATE(false, true)) {
    permissions(programs.write("gnuplot", "#!/bin/sh\nexit 1\n"),
                std::filesystem::perms::owner_all);
  }
  const ChangedPath path(programs.path());
  std::vector<std::string> warnings;
  write_results(made_results({made_cell("a", {})}), out.path(), true, warnings);
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], has("gnuplot-nox"));
  CHECK_THAT(out.read("report.html"), has("gnuplot-nox") && !has("<img"));
  CHECK_THAT(out.read("summary.csv"), has("a,ok,"));
}

TEST_CASE("a plot in which nothing changes is written, but left off the page") {
  const Scratch out;
  std::vector<std::string> warnings;
  write_results(made_results({made_cell("p", {.hit_rate = 0.5}, {"1m"}),
                              made_cell("p", {.hit_rate = 0.9}, {"1h"})},
                             {"ttl"}),
                out.path(), true, warnings);
  CHECK(exists(out.path() / "plots/metastore-calls-per-s-by-ttl.svg"));
  CHECK(exists(out.path() / "plots/query-outcomes.svg"));
  CHECK_THAT(out.read("report.html"),
             has("Hit rate by TTL") && !has("Metastore load by TTL") && !has("by outcome"));
}

TEST_CASE("every warning is on the page, before the comparison") {
  Results results = made_results({made_cell("a", {})});
  results.warnings = {"Warning one.", "Warning two.", "Warning three.", "Warning four."};
  const Scratch out;
  std::vector<std::string> warnings;
  write_results(results, out.path(), false, warnings);
  const std::string page = out.read("report.html");
  for (const std::string& warning : results.warnings) {
    CHECK(page.find(warning) < page.find("<h2>Comparison"));
  }
}

TEST_CASE("options in backticks are set as code, and stay text") {
  CHECK(html_sentences("Set `<b>` now") == "Set <code>&lt;b&gt;</code> now");
  CHECK(html_sentences("a`b") == "a`b");
}

TEST_CASE("nothing is drawn for what is unknown") {
  const Scratch out;
  std::vector<std::string> warnings;
  write_results(made_results({knowing(made_cell("a", {.stale = 0.1}), {.writes = false})}),
                out.path(), true, warnings);
  CHECK(exists(out.path() / "plots/hit-rate-by-tier.svg"));
  CHECK_FALSE(exists(out.path() / "plots/query-outcomes.svg"));
  CHECK_FALSE(exists(out.path() / "plots/staleness.svg"));
}

TEST_CASE("a replay's grid gives a curve for each eviction against capacity and TTL, and a map") {
  std::vector<Cell> cells;
  for (const char* eviction : {"lru", "fifo"}) {
    for (const char* capacity : {"1000", "10", "100"}) {
      for (const char* ttl : {"1m", "never"}) {
        cells.push_back(made_cell("cache", {}, {eviction, capacity, ttl}));
      }
    }
  }
  const Results results = made_results(cells, {"eviction", "capacity", "ttl"});
  std::map<std::string, Chart> charts;
  for (const Chart& chart : sweep_charts(SweepGrid(results), results.cells[0])) {
    charts[chart.name] = chart;
  }
  const Chart& curve = charts.at("hit-rate-by-capacity");
  REQUIRE(curve.series.size() == 2);
  CHECK(curve.series[1].name == "fifo");
  CHECK(curve.series[1].points.at(0).x == 10);
  CHECK(curve.x.log);
  CHECK(charts.at("hit-rate-by-ttl").x.categories == std::vector<std::string>{"1m", "never"});
  CHECK(charts.at("hit-rate-map").series.size() == 3);
}

TEST_CASE("the report on a thousand policies is no longer than one on a few hundred") {
  const auto report_on = [](int policies) {
    std::vector<Cell> cells;
    for (int i = 0; i < policies; ++i) {
      cells.push_back(made_cell("p" + std::to_string(i), {.calls = 2000.0 - i}));
    }
    const Results results = made_results(cells);
    const SweepGrid grid(results);
    const Cell& focus = results.cells.back();
    CHECK(cells_to_show(grid, focus, 0).back() == &focus);
    return std::pair(comparison_charts(grid, focus).size(), cells_to_show(grid, focus, 0).size());
  };
  CHECK(report_on(1000) == report_on(250));
}

TEST_CASE("ticks are round in their unit") {
  using enum Metric::Unit;
  CHECK(tick_labels({"", fraction}, {0.93}) == "0%;20%;40%;60%;80%;100%;");
  CHECK(tick_labels({"", seconds}, {86400}) == "0 h;6 h;12 h;18 h;24 h;");
  CHECK(tick_labels({"", bytes}, {0x1p28}) ==
        "0 MiB;50 MiB;100 MiB;150 MiB;200 MiB;250 MiB;300 MiB;");
  CHECK(tick_labels({"", seconds, true}, {1, 3600}) == "1 s;10 s;1 min;10 min;1 h;");
  CHECK_THAT(tick_labels({"", per_second}, {1e-4}), has(";0.00002;0.00004;"));
  CHECK(tick_labels({"", fraction}, {0}) == "0%;0.2%;0.4%;0.6%;0.8%;1%;");
}

}  // namespace
}  // namespace lakesim
