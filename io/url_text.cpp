#include "io/url_text.h"

#include <algorithm>
#include <charconv>

namespace lakesim {

void url_decode(std::string& text, UrlPart part) {
  const std::size_t first_plus = part == UrlPart::query ? text.find('+') : std::string::npos;
  char* const end = text.data() + text.size();
  char* to = text.data() + std::min({text.find('%'), first_plus, text.size()});
  for (const char* from = to; from != end; ++from) {
    unsigned char code = 0;
    if (*from == '%' && end - from > 2 &&
        std::from_chars(from + 1, from + 3, code, 16).ptr == from + 3) {
      *to++ = static_cast<char>(code);
      from += 2;
    } else {
      *to++ = *from == '+' && part == UrlPart::query ? ' ' : *from;
    }
  }
  text.resize(to - text.data());
}

std::string_view url_parameter(std::string_view query, std::string_view name) {
  while (!query.empty()) {
    const std::string_view pair = query.substr(0, query.find('&'));
    if (pair.starts_with(name) && pair.substr(name.size()).starts_with('=')) {
      return pair.substr(name.size() + 1);
    }
    query.remove_prefix(std::min(pair.size() + 1, query.size()));
  }
  return {};
}

}  // namespace lakesim
