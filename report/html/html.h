// The parts of a self-contained page. Arguments are text, and are escaped, unless named `html`.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/charts/chart.h"
#include "report/text/table.h"

namespace lakesim {

// Fit for an element or a quoted attribute. Control characters are spelt out.
std::string html_text(std::string_view text);

// As html_text, but lines stay lines.
std::string html_preformatted(std::string_view text);

// Empty if the table has no rows.
std::string html_table(const TextTable& table);

std::string html_list(std::span<const std::string> sentences);

// The charts whose picture, from draw_charts, is not empty.
std::string html_figures(std::span<const Chart> charts, std::span<const std::string> pictures);

// It runs no script and fetches nothing, and tells the browser to allow neither.
std::string html_page(std::string_view title, std::string_view html);

}  // namespace lakesim
