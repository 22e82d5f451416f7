// Times that a file writes as numbers. TimeParser, in timestamp.h, is the way to read a file's
// times.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/timestamp.h"
#include "io/cells.h"

namespace lakesim {

// Times lie within this many seconds of 1970, so that the difference of any two is a Duration.
inline constexpr std::int64_t kFurthestSecond = 4'500'000'000;

// A unit in which a file counts time.
struct TimeTick {
  std::string_view name;
  std::int64_t nanos;
  std::int64_t count_at_1970 = 0;
};

// Throws an InputError, with no place, that gives the time and the cause.
[[noreturn]] void refuse_time(std::string_view text, std::string_view cause);

// Removes a point and the digits after it from the front of `rest`, and gives them in billionths.
std::int64_t take_fraction(std::string_view& rest);

// Digits with an optional fraction. The units of a time since 1970 lie a factor of 1,000 apart,
// so its size tells which it has. False if the text is no such time. It runs for every row, and
// returning an optional would take as long again as the parsing.
bool read_decimal_time(std::string_view text, Timestamp& time);

// The same with a decimal comma, thousands separators or an exponent. Throws InputError if it is
// ambiguous or has lost digits.
std::optional<Timestamp> spreadsheet_time(std::string_view text, DecimalMark mark);

// Null unless the name is `ms`, `us`, `ns` or `filetime`.
const TimeTick* tick_named(std::string_view name);

// Throws InputError.
Timestamp time_in_ticks(std::string_view text, const TimeTick& tick);

}  // namespace lakesim
