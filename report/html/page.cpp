#include "report/html/page.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "report/html/html.h"

namespace lakesim {
namespace {

constexpr std::pair<std::string_view, std::string_view> kPageStyle[] = {
#include "page_style.inc"
};

const char* caution_class(bool is_caution) { return is_caution ? R"( class="caution")" : ""; }

std::string section_id(std::string_view heading) {
  std::string id(heading);
  std::ranges::transform(id, id.begin(), [](char letter) {
    return absl::ascii_isalnum(letter) ? absl::ascii_tolower(letter) : '-';
  });
  return id;
}

std::string header_html(const PageHeader& header, const std::string& links) {
  std::string html = fmt::format(
      "<header><p>lakesim{} · <b>{}</b>{}</p>\n",
      header.command.empty() ? "" : " " + html_text(header.command), html_text(header.name),
      header.extent.empty() ? "" : " · <span>" + html_text(header.extent) + "</span>");
  for (const std::string& alert : header.alerts) {
    html += R"(<p class="alert">)" + html_text(alert) + "</p>\n";
  }
  html += "<h1>" + html_text(header.headline) + "</h1>\n";
  if (!header.standfirst.empty()) {
    html += R"(<p class="standfirst">)" + html_sentences(header.standfirst) + "</p>\n";
  }
  return html + "<nav>" + links + "</nav></header>\n";
}

}  // namespace

std::string html_tiles(std::string_view caption, std::span<const Tile> tiles) {
  if (tiles.empty()) {
    return {};
  }
  std::string html = caption.empty() ? "" : R"(<p class="whose">)" + html_text(caption) + "</p>";
  html += R"(<dl class="tiles">)";
  for (const Tile& tile : tiles) {
    html += fmt::format("<div{}><dt>{}</dt><dd>{}", caution_class(tile.is_caution),
                        html_text(tile.label), html_text(tile.value));
    for (const auto line : absl::StrSplit(tile.detail, '\n', absl::SkipEmpty())) {
      html += "<small>" + html_text({line.data(), line.size()}) + "</small>";
    }
    html += "</dd></div>";
  }
  return html + "</dl>\n";
}

std::string html_findings(std::span<const ReportFinding> findings) {
  std::string html;
  for (const ReportFinding& finding : findings) {
    html += fmt::format("<div{}><dt>{}</dt><dd>{}</dd></div>\n", caution_class(finding.is_caution),
                        html_text(finding.topic), html_sentences(finding.text));
  }
  return html.empty() ? "" : R"(<dl class="findings">)" + html + "</dl>\n";
}

void Page::add_summary(std::string_view html) { summary_ += html; }

void Page::add_section(std::string_view heading, std::string_view html) {
  if (html.empty()) {
    return;
  }
  const std::string id = section_id(heading);
  links_ += fmt::format(R"(<a href="#{}">{}</a>)", id, html_text(heading));
  sections_ +=
      fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, html_text(heading), html);
}

std::string Page::html(const PageHeader& header) const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{} - lakesim</title>
<style>
{}</style>
</head>
<body>
{}<main>
{}{}</main>
</body>
</html>
)",
                     html_text(header.name), kPageStyle[0].second, header_html(header, links_),
                     summary_, sections_);
}

}  // namespace lakesim
