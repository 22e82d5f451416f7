#include "report/run/terminal.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/findings/findings.h"
#include "report/run/calibration.h"
#include "report/run/miss_ratio_curves.h"
#include "report/run/result_tables.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

constexpr std::size_t kMostTerminalRows = 100;

// With a long queue, the peak load matters more than the mean.
bool has_stampede(const Cell* cell) {
  constexpr double kLongQueue = 20;
  return cell->summary["metastore_queue_peak"].value > kLongQueue;
}

MetricList terminal_columns(const CellList& cells) {
  MetricList shown =
      with_values(cells, {"metastore_calls_per_s", "list_calls_per_s", "get_calls_per_s",
                          "planning_p99_s", "memory_peak_bytes", "entries_peak"});
  if (std::ranges::none_of(cells, [](const Cell* cell) { return reads_metadata_files(*cell); })) {
    std::erase(shown, "get_calls_per_s");
  }
  if (std::ranges::any_of(cells, has_stampede)) {
    shown.insert(shown.begin() + 1, {"metastore_calls_peak_per_s", "metastore_queue_peak"});
  }
  shown.insert(shown.begin(), "hit_rate");
  if (!cells.front()->knows.lake) {
    const MetricList of_bytes = with_values(cells, {"byte_hit_rate"});
    shown.insert(shown.begin() + 1, of_bytes.begin(), of_bytes.end());
    shown.insert(shown.begin(), {"lookups", "hits"});
  } else if (with_values(cells, {"acceptable_rate"}).empty()) {
    shown.insert(shown.end(), {"stale_lookup_rate", "short_read_rate"});
    if (std::ranges::any_of(cells, [](const Cell* cell) {
          return cell->summary["call_failed_rate"].value > 0.0;
        })) {
      shown.emplace_back("call_failed_rate");
    }
  } else {
    shown.insert(shown.end(), {"stale_lookup_rate", "stale_query_rate", "short_read_rate",
                               "mixed_read_rate", "failed_rate", "acceptable_rate"});
    if (std::ranges::none_of(
            cells, [](const Cell* cell) { return cell->summary["mixed_read_rate"].value > 0.0; })) {
      std::erase(shown, "mixed_read_rate");
    }
  }
  if (cells.front()->knows.lake) {
    drop_cache_columns_if_unused(cells, shown);
  }
  return shown;
}

std::string main_table(const SweepGrid& grid, const CellList& cells) {
  MetricList shown = terminal_columns(cells);
  TextTable table = summary_table(grid, cells, shown, nullptr);
  for (const char* spare :
       {"entries_peak", "list_calls_per_s", "stale_lookup_rate", "metastore_queue_peak",
        "planning_p99_s", "lookups", "stale_query_rate", "metastore_calls_peak_per_s"}) {
    if (plain_width(table) > kTerminalWidth && std::erase(shown, spare) > 0) {
      table = summary_table(grid, cells, shown, nullptr);
    }
  }
  return plain_table(table);
}

std::string verdict_lines(const std::vector<Verdict>& verdicts) {
  std::string text =
      fmt::format("\n{} of {} met:\n", std::ranges::count_if(verdicts, &Verdict::met),
                  counted(std::ssize(verdicts), "expectation"));
  for (const Verdict& verdict : verdicts) {
    if (!verdict.met || verdicts.size() <= kMostTerminalRows) {
      text += paragraph(verdict.text, verdict.met ? "  ok      " : "  MISSED  ");
    }
  }
  return text;
}

}  // namespace

std::string terminal_report(const Results& results) {
  if (results.cells.empty()) {
    return {};
  }
  const SweepGrid grid(results);
  const Findings findings = findings_of(grid);
  const CellList cells = cells_to_show(grid, *findings.focus, kMostTerminalRows);

  std::string text = paragraph(fmt::format("{}: {}", results.name, extent_of(grid)));
  for (const LogAccount& account : results.accounts) {
    text += paragraph(account_sentence(account));
  }
  for (const std::string& note : results.log_notes) {
    text += paragraph(note);
  }
  const std::optional<TextTable> curves = miss_ratio_table(grid, *findings.focus);
  text += curves ? "\nMiss ratios:\n" + plain_table(*curves) : '\n' + main_table(grid, cells);
  if (!curves && cells.size() < results.cells.size()) {
    text += paragraph(rows_left_out(grid, *findings.focus));
  }
  for (const auto& [heading, explanation, table] : logged_comparisons(grid, cells)) {
    text += '\n' + heading + ":\n" + plain_table(table) + paragraph(explanation);
  }
  for (const std::string& alert : findings.alerts) {
    text += '\n' + paragraph(alert);
  }
  text += '\n' + paragraph(findings.headline);
  if (!findings.standfirst.empty()) {
    text += paragraph(findings.standfirst);
  }
  if (!findings.findings.empty()) {
    text += '\n';
  }
  for (const ReportFinding& finding : findings.findings) {
    text += paragraph(finding.text, fmt::format("  {:<11}", finding.topic));
  }
  return results.verdicts.empty() ? text : text + verdict_lines(results.verdicts);
}

}  // namespace lakesim
