#include "report/inspect/inspection_page.h"

#include <fmt/format.h>

#include "io/files.h"
#include "report/html/html.h"
#include "report/html/page.h"
#include "report/text/text_layout.h"

namespace lakesim {

std::string InspectionPage::text() const {
  std::string text;
  for (const auto& [label, sentence] : topics) {
    text += paragraph(sentence, fmt::format("{:<12}", label));
  }
  for (const TextTable& table : tables) {
    text += "\n" + plain_table(table);
  }
  return text;
}

void InspectionPage::write(const std::filesystem::path& folder, bool plots,
                           std::vector<std::string>& warnings) const {
  std::vector<ReportFinding> findings;
  for (const auto& [label, sentence] : topics) {
    findings.push_back({label, sentence});
  }
  std::string tables_html;
  for (const TextTable& table : tables) {
    tables_html += html_table(table);
  }
  Page page;
  page.add_summary(html_findings(findings));
  page.add_section(tables_heading, tables_html);
  if (plots) {
    page.add_section("Plots",
                     html_figures(charts, write_charts(charts, folder / "plots", warnings)));
  }
  page.add_section("Warnings", html_list(warnings));
  write_file(folder / "report.html",
             page.html({.command = "inspect", .name = name, .headline = name}));
}

}  // namespace lakesim
