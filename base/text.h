// Formatting of users' text and of large numbers for display.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lakesim {

// `text` as valid UTF-8 with every control character escaped, so that it is safe to print on a
// terminal.
std::string printable(std::string_view text);

// `text` for a message: printable, shortened if long, in single quotes.
std::string quote(std::string_view text);

// 1234567 as "1,234,567".
std::string with_commas(std::int64_t number);

// "1 query", "2,000 queries". `plural` defaults to `singular` with an s.
std::string counted(std::int64_t number, std::string_view singular, std::string_view plural = {});

}  // namespace lakesim
