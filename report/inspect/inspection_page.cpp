#include "report/inspect/inspection_page.h"

#include <fmt/format.h>

#include "io/files.h"
#include "report/html/html.h"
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
  std::string html = "<dl class=\"findings\">";
  for (const auto& [label, sentence] : topics) {
    html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", label, html_text(sentence));
  }
  html += fmt::format("</dl>\n<section><h2>{}</h2>\n", html_text(tables_heading));
  for (const TextTable& table : tables) {
    html += html_table(table);
  }
  if (plots) {
    html +=
        "<h2>Plots</h2>\n" + html_figures(charts, write_charts(charts, folder / "plots", warnings));
  }
  if (!warnings.empty()) {
    html += "<h2>Warnings</h2>\n" + html_list(warnings);
  }
  write_file(
      folder / "report.html",
      html_page(
          name + " - lakesim",
          fmt::format(
              "<header><p>lakesim inspect</p>\n<h1>{}</h1></header>\n<main>\n{}</section></main>\n",
              html_text(name), html)));
}

}  // namespace lakesim
