#include "report/text/text_layout.h"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <clocale>
#include <cwchar>

#include "base/text.h"

namespace lakesim {
namespace {

struct Glyph {
  std::string_view bytes;
  std::size_t width;
};

// Requires valid UTF-8. What the C library does not know counts as wide, so that lines still fit.
std::vector<Glyph> glyphs_of(std::string_view text) {
  static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before = uselocale(utf8);
  std::vector<Glyph> glyphs;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const char* start = at;
    const auto point = boost::locale::utf::utf_traits<char>::decode_valid(at);
    const int width = wcwidth(static_cast<wchar_t>(point));
    glyphs.push_back({{start, at}, width < 0 ? 2 : static_cast<std::size_t>(width)});
  }
  uselocale(before);
  return glyphs;
}

// How many bytes the glyphs from `at` on hold, as far as they fit in `width`.
template <class Iterator>
std::size_t bytes_fitting(Iterator at, const Iterator& end, std::size_t width) {
  std::size_t bytes = 0;
  for (; at != end && at->width <= width; ++at) {
    width -= at->width;
    bytes += at->bytes.size();
  }
  return bytes;
}

}  // namespace

std::size_t display_width(std::string_view text) {
  const std::string shown = printable(text);
  std::size_t width = 0;
  for (const Glyph& glyph : glyphs_of(shown)) {
    width += glyph.width;
  }
  return width;
}

std::string shortened(std::string_view text, std::size_t width) {
  std::string shown = printable(text);
  if (display_width(shown) <= width) {
    return shown;
  }
  // Names that share a beginning tend to differ at the end.
  const std::vector<Glyph> glyphs = glyphs_of(shown);
  const std::size_t head = bytes_fitting(glyphs.begin(), glyphs.end(), (width - 1) / 2);
  const std::size_t tail = bytes_fitting(glyphs.rbegin(), glyphs.rend(), (width - 2) / 2);
  return shown.substr(0, head) + ".." + shown.substr(shown.size() - tail);
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  const std::string shown = printable(text);
  const std::vector<Glyph> glyphs = glyphs_of(shown);
  std::vector<std::string> lines;
  auto glyph = glyphs.begin();
  for (std::string_view rest = shown; !rest.empty();) {
    std::size_t length = bytes_fitting(glyph, glyphs.end(), width);
    if (const auto space = rest.rfind(' ', length);
        length < rest.size() && space != std::string_view::npos && space > 0) {
      length = space;
    }
    lines.emplace_back(rest.substr(0, length));
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', length), rest.size()));
    while (glyph != glyphs.end() && glyph->bytes.data() < rest.data()) {
      ++glyph;
    }
  }
  return lines;
}

std::string paragraph(std::string_view text, std::string_view lead) {
  const std::size_t indent = display_width(lead);
  std::string lines;
  for (const std::string& line : wrapped(text, kTerminalWidth - indent)) {
    lines += (lines.empty() ? std::string(lead) : std::string(indent, ' ')) + line + '\n';
  }
  return lines;
}

std::string in_a_list(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= 1) {
    return items.empty() ? "" : items.front();
  }
  const bool all = items.size() <= most;
  const auto first = items.first(all ? items.size() - 1 : most - 1);
  return fmt::format(
      "{} and {}", fmt::join(first, ", "),
      all ? items.back() : with_commas(std::ssize(items) - std::ssize(first)) + " more");
}

}  // namespace lakesim
