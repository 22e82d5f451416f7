// The parts of a self-contained page. Arguments are text, and are escaped, unless named `html`.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/charts/chart.h"
#include "report/text/table.h"

namespace lakesim {

// Escapes text for an element or a quoted attribute. Control characters are shown as escapes.
std::string html_text(std::string_view text);

// As html_text, but what stands between backticks is set as code.
std::string html_sentences(std::string_view text);

// A paragraph.
std::string html_prose(std::string_view text);

// `html` under a small heading and a paragraph, each of which may be empty. Empty if `html` is.
std::string html_introduced(std::string_view heading, std::string_view text, std::string_view html);

// `html`, hidden until its heading is clicked. Empty if `html` is.
std::string html_folded(std::string_view heading, std::string_view html);

// A block of code, whose line breaks are kept.
std::string html_preformatted(std::string_view text);

// Empty if the table has no rows.
std::string html_table(const TextTable& table);

std::string html_list(std::span<const std::string> sentences);

// A figure for each chart whose SVG, from draw_charts, is not empty.
std::string html_figures(std::span<const Chart> charts, std::span<const std::string> pictures);

}  // namespace lakesim
