#include "report/charts/gnuplot_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "report/text/text_layout.h"

namespace lakesim {
namespace {

// gnuplot copies "&#x" into the SVG unchanged, so a user's & must not reach it. Writing XML's
// special characters as references solves that, and is safe wherever gnuplot puts the text. XML
// forbids U+FFFE and U+FFFF.
std::string as_svg_text(const std::string& text) {
  return absl::StrReplaceAll(text, {{"&", "&#x26;"},
                                    {"<", "&#x3c;"},
                                    {">", "&#x3e;"},
                                    {"\xef\xbf\xbe", "?"},
                                    {"\xef\xbf\xbf", "?"}});
}

}  // namespace

std::string gnuplot_string(std::string_view text) {
  // Digits are escaped too, or they would lengthen an octal escape before them.
  std::string literal = "\"";
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    literal += absl::ascii_isalpha(code) ? std::string(1, byte) : fmt::format("\\{:03o}", code);
  }
  return literal + '"';
}

std::string gnuplot_label(std::string_view text, std::size_t width) {
  return gnuplot_string(as_svg_text(shortened(text, width)));
}

std::string gnuplot_tick_label(std::string_view text, std::size_t width) {
  return gnuplot_string(absl::StrReplaceAll(as_svg_text(shortened(text, width)), {{"%", "%%"}}));
}

}  // namespace lakesim
