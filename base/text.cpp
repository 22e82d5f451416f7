#include "base/text.h"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

namespace lakesim {

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string shown;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const char* start = at;
    const utf::code_point point = utf::utf_traits<char>::decode(at, end);
    if (point == utf::illegal || point == utf::incomplete) {
      at = start + 1;
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
    } else if (point < 0x20 || (point >= 0x7f && point < 0xa0)) {
      shown += fmt::format("\\x{:02x}", point);
    } else {
      shown.append(start, at);
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

std::string with_commas(std::int64_t number) {
  return fmt::format("{}{}", number < 0 ? "-" : "",
                     fmt::group_digits(static_cast<std::uint64_t>(number < 0 ? -number : number)));
}

std::string counted(std::int64_t number, std::string_view singular, std::string_view plural) {
  if (number != 1 && !plural.empty()) {
    return fmt::format("{} {}", with_commas(number), plural);
  }
  return fmt::format("{} {}{}", with_commas(number), singular, number == 1 ? "" : "s");
}

}  // namespace lakesim
