#include "report/html/html.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <vector>

#include "base/text.h"

namespace lakesim {
namespace {

std::string field_html(const TextTable::Field& field) {
  std::string html =
      field.colour.empty()
          ? ""
          : fmt::format(R"(<i class="swatch" style="background:{}"></i>)", html_text(field.colour));
  html += field.strong ? "<b>" + html_text(field.text) + "</b>" : html_text(field.text);
  return field.detail.empty() ? html
                              : fmt::format("{}<small>{}</small>", html, html_text(field.detail));
}

}  // namespace

std::string html_text(std::string_view text) {
  return absl::StrReplaceAll(
      printable(text),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

std::string html_sentences(std::string_view text) {
  const std::vector<std::string> parts = absl::StrSplit(html_text(text), '`');
  if (parts.size() % 2 == 0) {  // The backticks do not pair up, so they are part of a user's name.
    return html_text(text);
  }
  std::string html;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    html += i % 2 == 0 ? parts[i] : "<code>" + parts[i] + "</code>";
  }
  return html;
}

std::string html_prose(std::string_view text) { return "<p>" + html_sentences(text) + "</p>\n"; }

std::string html_introduced(std::string_view heading, std::string_view text,
                            std::string_view html) {
  if (html.empty()) {
    return {};
  }
  return fmt::format("{}{}{}", heading.empty() ? "" : "<h3>" + html_text(heading) + "</h3>\n",
                     text.empty() ? "" : html_prose(text), html);
}

std::string html_folded(std::string_view heading, std::string_view html) {
  return html.empty() ? ""
                      : fmt::format("<details><summary>{}</summary>{}</details>\n",
                                    html_text(heading), html);
}

std::string html_preformatted(std::string_view text) {
  std::string html = "<pre>";
  const std::string whole(text);
  for (const auto line : absl::StrSplit(whole, '\n')) {
    html += html_text({line.data(), line.size()}) + '\n';
  }
  return html + "</pre>\n";
}

std::string html_table(const TextTable& table) {
  if (table.rows.empty()) {
    return {};
  }
  const auto side = [&](std::size_t column) {
    return column < table.labels ? R"( class="label")" : "";
  };
  std::string html = R"(<div class="table" tabindex="0"><table><thead><tr>)";
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    html += fmt::format("<th{}>{}</th>", side(column), html_text(table.headings[column]));
  }
  html += "</tr></thead><tbody>\n";
  for (const auto& row : table.rows) {
    html += !row.empty() && row.front().strong ? R"(<tr class="marked">)" : "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool across = column + 1 == row.size() && row.size() < table.headings.size();
      html += fmt::format(
          "<td{}>{}</td>",
          across ? fmt::format(R"( class="across" colspan="{}")", table.headings.size() - column)
                 : side(column),
          field_html(row[column]));
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string html_list(std::span<const std::string> sentences) {
  std::string html;
  for (const std::string& sentence : sentences) {
    html += "<li>" + html_sentences(sentence) + "</li>\n";
  }
  return html.empty() ? "" : "<ul>" + html + "</ul>\n";
}

std::string html_figures(std::span<const Chart> charts, std::span<const std::string> pictures) {
  std::string html;
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    if (!pictures[i].empty()) {
      // Each SVG is embedded as an image, so that the ids inside different SVGs cannot clash.
      html += fmt::format(
          R"(<figure><img alt="{}" src="data:image/svg+xml;base64,{}"><figcaption>{}</figcaption></figure>)"
          "\n",
          html_text(charts[i].title), absl::Base64Escape(pictures[i]),
          html_text(charts[i].caption));
    }
  }
  return html.empty() ? "" : R"(<div class="figures">)" + html + "</div>\n";
}

}  // namespace lakesim
