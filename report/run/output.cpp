#include "report/run/output.h"

#include "io/files.h"
#include "io/yaml.h"
#include "report/findings/findings.h"
#include "report/html/html.h"
#include "report/run/report_page.h"
#include "report/run/result_charts.h"
#include "report/run/result_csv.h"

namespace lakesim {
namespace {

PageFigures write_plots(const SweepGrid& grid, const Cell& focus,
                        const std::filesystem::path& folder, std::vector<std::string>& warnings) {
  std::vector<Chart> charts = comparison_charts(grid, focus);
  const std::size_t count = charts.size();
  for (Chart& chart : sweep_charts(grid, focus)) {
    charts.push_back(std::move(chart));
  }
  std::vector<std::string> pictures = write_charts(charts, folder, warnings);
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    if (is_flat(charts[i])) {
      pictures[i].clear();
    }
  }
  return {html_figures(std::span(charts).first(count), std::span(pictures).first(count)),
          html_figures(std::span(charts).subspan(count), std::span(pictures).subspan(count))};
}

}  // namespace

std::vector<std::string> result_file_names() {
  return {"summary.csv",     "tiers.csv", "tables.csv",    "streams.csv", "timeline.csv",
          "differences.csv", "pairs.csv", "scenario.yaml", "report.html"};
}

void write_results(const Results& results, const std::filesystem::path& folder, bool plots,
                   std::vector<std::string>& warnings) {
  write_result_csv(results, folder);
  write_file(folder / "scenario.yaml", yaml_document(results.scenario));

  const SweepGrid grid(results);
  const Findings findings = findings_of(grid);
  std::vector<std::string> on_plots;
  const PageFigures figures =
      plots ? write_plots(grid, *findings.focus, folder / "plots", on_plots) : PageFigures{};
  std::vector<std::string> on_page = results.warnings;
  on_page.insert(on_page.end(), on_plots.begin(), on_plots.end());
  write_file(folder / "report.html", report_page(grid, findings, figures, on_page));
  // Last, as `warnings` may be the results' own.
  warnings.insert(warnings.end(), on_plots.begin(), on_plots.end());
}

}  // namespace lakesim
