#include "report/run/report_page.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "io/yaml.h"
#include "report/explain/incident_picture.h"
#include "report/findings/settings_sentence.h"
#include "report/html/html.h"
#include "report/html/page.h"
#include "report/run/calibration.h"
#include "report/run/miss_ratio_curves.h"
#include "report/run/result_tables.h"
#include "report/run/summary_tiles.h"
#include "report/text/quantity.h"

namespace lakesim {
namespace {

MetricList load_columns(const Cell& cell) {
  MetricList columns{"hit_rate", "metastore_calls_per_s", "list_calls_per_s"};
  if (reads_metadata_files(cell)) {
    columns.emplace_back("get_calls_per_s");
  }
  columns.insert(columns.end(), {"planning_mean_s", "planning_p99_s", "memory_peak_bytes",
                                 "entries_peak", "cost_usd_per_month"});
  return columns;
}

constexpr std::size_t kMostPageRows = 200;

// A warning may be a reason not to act, so the first few stand among the findings.
constexpr std::size_t kMostWarningsOnTop = 3;

std::string tiles_html(const SweepGrid& grid, const Findings& findings) {
  const std::string place = grid.shared_place(*findings.focus);
  return html_tiles(fmt::format("With {}{}", grid.contender(*findings.focus).name,
                                place.empty() ? "" : " at " + place),
                    summary_tiles(grid, findings));
}

std::string findings_html(const Results& results, std::vector<ReportFinding> findings,
                          std::span<const std::string> warnings) {
  const auto missed =
      std::ssize(results.verdicts) - std::ranges::count_if(results.verdicts, &Verdict::met);
  if (missed > 0) {
    findings.insert(findings.begin(),
                    {"Missed",
                     fmt::format("The run missed {} of its {}; see below.", missed,
                                 counted(std::ssize(results.verdicts), "expectation")),
                     true});
  }
  for (const std::string& warning : warnings) {
    findings.push_back({"Warning", warning, true});
  }
  return html_findings(findings);
}

// What each policy's name stands for.
std::string policies_html(const SweepGrid& grid, const Cell& focus) {
  constexpr std::size_t kMostDescribed = 20;
  const std::vector<Contender> contenders = grid.contenders(focus);
  if (contenders.size() < 2 || contenders.size() > kMostDescribed) {
    return {};
  }
  std::vector<std::string> sentences;
  for (const Contender& contender : contenders) {
    // An overloaded run does not tell which tiers its queries look up.
    if (contender.cell->setup && !contender.cell->overloaded) {
      sentences.push_back(fmt::format("{}: {}.", contender.name, settings_clause(*contender.cell)));
    }
  }
  const std::string place = grid.shared_place(focus);
  return html_introduced("The policies", place.empty() ? "" : "At " + place + ".",
                         html_list(sentences));
}

// Leaves out the metrics that have no value or do not apply.
std::string metrics_html(const SweepGrid& grid, const Findings& findings, const CellList& cells,
                         const MetricList& wanted) {
  MetricList shown = with_values(cells, wanted);
  if (has_too_little_log(*findings.focus)) {
    std::erase(shown, "cost_usd_per_month");
  }
  if (findings.focus->knows.lake) {
    drop_cache_columns_if_unused(cells, shown);
  }
  return shown.empty() ? ""
                       : html_table(summary_table(grid, cells, shown,
                                                  findings.is_picked ? findings.focus : nullptr));
}

std::string key_trace_html(const SweepGrid& grid, const Findings& findings, const CellList& cells) {
  const std::string hits = html_introduced(
      "", "Small print gives 95% intervals.",
      metrics_html(
          grid, findings, cells,
          {"lookups", "hits", "hit_rate", "byte_hit_rate", "memory_peak_bytes", "entries_peak"}));
  const std::optional<TextTable> curves = miss_ratio_table(grid, *findings.focus);
  return curves ? html_introduced("Miss ratios",
                                  "Lower is better. A capacity in percent is a share of the "
                                  "trace's distinct keys.",
                                  html_table(*curves)) +
                      html_folded("Hits and entries of each policy at each capacity", hits)
                : hits;
}

std::string lake_html(const SweepGrid& grid, const Findings& findings, const CellList& cells) {
  const Cell& focus = *findings.focus;
  const std::string overview = html_introduced(
      "At a glance",
      "Counts are at the simulated rate of queries. A query that loses rows gives a wrong answer "
      "with no error. An answer is too old if it is staler than `fresh_within` allows.",
      html_table(overview_table(grid, cells, focus, findings.is_picked ? &focus : nullptr)));
  const std::string load = html_introduced(
      "Load and cost", "Small print gives 95% intervals. Memory and entries are per node.",
      metrics_html(grid, findings, cells, load_columns(focus)));
  const std::string answers = html_introduced(
      overview.empty() ? "Answers" : "",
      "A query is acceptable if it is correct, or stale by no more than its tables allow. Short "
      "and mixed reads are wrong with no error. † marks a rate that rests on too few incidents to "
      "be precise.",
      metrics_html(grid, findings, cells,
                   {"acceptable_rate", "stale_query_rate", "short_read_rate", "mixed_read_rate",
                    "failed_rate", "stale_lookup_rate", "staleness_p99_s", "rows_lost"}));
  std::string logged;
  for (const auto& [heading, explanation, table] : logged_comparisons(grid, cells)) {
    logged += html_introduced(heading, explanation, html_table(table));
  }
  return overview + policies_html(grid, focus) + load + logged +
         (overview.empty() ? answers
                           : html_folded("Answers as rates, with their intervals", answers));
}

std::string comparison_html(const SweepGrid& grid, const Findings& findings,
                            const CellList& cells) {
  std::string html;
  if (cells.size() < grid.results().cells.size()) {
    html += html_prose(rows_left_out(grid, *findings.focus));
  }
  html += findings.focus->knows.lake ? lake_html(grid, findings, cells)
                                     : key_trace_html(grid, findings, cells);
  return html +
         html_folded(
             "Differences from " + grid.results().baseline,
             html_introduced(
                 "",
                 "Every policy met the same queries and writes, so the differences are paired. "
                 "One is clear if its 95% interval leaves out zero; pts are percentage points.",
                 html_table(differences_table(grid, cells))));
}

std::string details_html(const SweepGrid& grid, const Cell& focus) {
  const CellList cells = cells_to_show(grid, focus, 0);
  std::string html = html_folded(
      "By tier", html_table(parts_table(grid, cells, &Cell::tiers,
                                        {"lookups", "hit_rate", "stale_lookup_rate",
                                         "staleness_p99_s", "memory_peak_bytes", "entries_peak"})));
  for (const auto& [title, parts] :
       {std::pair{"By table group", &Cell::tables}, {"By stream", &Cell::streams}}) {
    if ((focus.*parts).size() > 1 && (focus.*parts).size() <= kMostPageRows) {
      html += html_folded(title, html_table(parts_table(
                                     grid, cells, parts,
                                     {"queries", "hit_rate", "acceptable_rate", "stale_query_rate",
                                      "short_read_rate", "failed_rate", "data_age_max_s"})));
    }
  }
  if (std::ranges::any_of(cells,
                          [](const Cell* cell) { return silent_loss(cell->summary) > 0.0; })) {
    html += html_folded("Short and mixed reads by cause",
                        html_table(summary_table(
                            grid, cells,
                            {"races_stale_length", "races_between_tasks", "races_resumed_get",
                             "races_unfinished_write", "rows_lost", "rows_duplicated", "rows_torn"},
                            nullptr)));
  }
  html += html_folded("Simulation beside theory",
                      html_introduced("", "Theory gives a figure only where its assumptions hold.",
                                      html_table(prediction_table(grid, cells))));
  const std::string place = grid.shared_place(focus);
  return place.empty()
             ? html
             : html_introduced("", fmt::format("At {}. The CSV files have every point.", place),
                               html);
}

std::string verdicts_html(const Results& results) {
  std::vector<std::string> lines;
  for (const bool met : {false, true}) {
    for (const Verdict& verdict : results.verdicts) {
      if (verdict.met == met && (!met || lines.size() < kMostPageRows)) {
        lines.push_back((met ? "Met: " : "MISSED: ") + verdict.text);
      }
    }
  }
  return html_list(lines);
}

std::string assumptions_html(const Results& results, const Cell& focus) {
  std::vector<std::string> notes = results.notes;
  std::ranges::transform(results.accounts, std::back_inserter(notes), account_sentence);
  notes.insert(notes.end(), results.log_notes.begin(), results.log_notes.end());
  if (focus.knows.lake && std::ranges::any_of(results.cells, caches_anything)) {
    notes.emplace_back(
        "Memory is entries times the scenario's weights. Real weights vary 20-fold between "
        "engines, so check the entry counts against your own engine before you size a cache.");
  }
  if (focus.knows.lake && results.cells.size() > 1) {
    notes.push_back(fmt::format(
        "A policy counts as safe if the whole 95% interval of its acceptable queries is at "
        "least {0}, no table group is clearly below {0}, and it loses no rows or about as few "
        "as the safest. Of the safe ones, the pick makes the fewest metastore calls. Figures "
        "within {1} are tied, and then other requests and memory decide.",
        percent(kAcceptableEnough), percent(kNearTie)));
  }
  return html_list(notes) + html_folded("The scenario, with every default filled in",
                                        html_preformatted(yaml_document(results.scenario)));
}

}  // namespace

std::string report_page(const SweepGrid& grid, const Findings& findings, const PageFigures& figures,
                        std::span<const std::string> warnings) {
  const Results& results = grid.results();
  const Cell& focus = *findings.focus;
  Page page;
  page.add_summary(tiles_html(grid, findings));
  const std::size_t on_top = std::min(warnings.size(), kMostWarningsOnTop);
  page.add_summary(findings_html(results, findings.findings, warnings.first(on_top)));
  page.add_section("More warnings", html_list(warnings.subspan(on_top)));
  page.add_section("Comparison",
                   comparison_html(grid, findings, cells_to_show(grid, focus, kMostPageRows)));
  page.add_section("Sweep", figures.sweep);
  page.add_section("Plots", figures.comparison);
  page.add_section("Incidents",
                   html_introduced("", "One example of each way in which a query went wrong.",
                                   incident_pictures(grid, focus)));
  page.add_section("Details", details_html(grid, focus));
  page.add_section("Expectations", verdicts_html(results));
  page.add_section("Assumptions", assumptions_html(results, focus));
  return page.html({.name = results.name,
                    .extent = extent_of(grid),
                    .headline = findings.headline,
                    .standfirst = findings.standfirst,
                    .alerts = findings.alerts});
}

}  // namespace lakesim
