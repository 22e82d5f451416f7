#include "io/time/numeric_time.h"

#include <boost/spirit/home/x3.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "base/error.h"
#include "base/text.h"

namespace lakesim {
namespace {

namespace x3 = boost::spirit::x3;

constexpr std::int64_t kNanosPerSecond = 1'000'000'000;

struct Decimal {
  std::int64_t whole = 0;
  std::int64_t billionths = 0;  // Never negative.
};

// Nothing unless the text is digits, perhaps with a minus sign and a fraction.
std::optional<Decimal> decimal_in(std::string_view text) {
  Decimal number;
  const char* rest = text.data();
  if (!x3::parse(rest, text.data() + text.size(), x3::int64, number.whole) ||
      text.starts_with('+')) {
    return std::nullopt;
  }
  text.remove_prefix(rest - text.data());
  number.billionths = text.starts_with('.') ? take_fraction(text) : 0;
  return text.empty() ? std::optional(number) : std::nullopt;
}

std::optional<Timestamp> decimal_time(std::string_view text) {
  Timestamp time;
  return read_decimal_time(text, time) ? std::optional(time) : std::nullopt;
}

}  // namespace

void refuse_time(std::string_view text, std::string_view cause) {
  throw InputError(fmt::format("the time {} {}", quote(text), cause));
}

std::int64_t take_fraction(std::string_view& rest) {
  static constexpr std::array<std::int64_t, 10> kUnits{
      kNanosPerSecond, 100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1000, 100, 10, 1};
  std::int64_t billionths = 0;
  std::size_t at = 1;
  for (; at < rest.size() && rest[at] >= '0' && rest[at] <= '9'; ++at) {
    billionths += at < kUnits.size() ? (rest[at] - '0') * kUnits[at] : 0;
  }
  rest.remove_prefix(at);
  return billionths;
}

[[gnu::flatten]] bool read_decimal_time(std::string_view text, Timestamp& time) {
  const std::optional<Decimal> number = decimal_in(text);
  if (!number) {
    return false;
  }
  const auto [whole, fraction] = *number;
  if (whole > -kFurthestSecond && whole < kFurthestSecond) {
    time = Timestamp(whole * kNanosPerSecond + (text.starts_with('-') ? -fraction : fraction));
    return true;
  }
  for (const std::int64_t unit : {1'000'000, 1000, 1}) {
    const std::int64_t seconds = whole / (kNanosPerSecond / unit);
    if (seconds >= kFurthestSecond / 10 && seconds < kFurthestSecond) {
      time = Timestamp(whole * unit + fraction * unit / kNanosPerSecond);
      return true;
    }
  }
  return false;
}

const TimeTick* tick_named(std::string_view name) {
  static constexpr std::array<TimeTick, 4> kTicks{
      {{"ms", 1'000'000}, {"us", 1000}, {"ns", 1}, {"filetime", 100, 116'444'736'000'000'000}}};
  const auto found = std::ranges::find(kTicks, name, &TimeTick::name);
  return found == kTicks.end() ? nullptr : &*found;
}

Timestamp time_in_ticks(std::string_view text, const TimeTick& tick) {
  const std::optional<Decimal> number = decimal_in(text);
  const auto [whole, fraction] = number.value_or(Decimal());
  const std::int64_t furthest = kFurthestSecond * (kNanosPerSecond / tick.nanos);
  if (!number || whole <= tick.count_at_1970 - furthest || whole >= tick.count_at_1970 + furthest) {
    refuse_time(text, fmt::format("does not fit time_format '{}'", tick.name));
  }
  const std::int64_t part = fraction * tick.nanos / kNanosPerSecond;
  return Timestamp((whole - tick.count_at_1970) * tick.nanos +
                   (text.starts_with('-') ? -part : part));
}

std::optional<Timestamp> spreadsheet_time(std::string_view text, DecimalMark mark) {
  if (text.find_first_not_of("0123456789.,eE+-") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string plain = plain_number(text, mark);
  double number = 0;
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, number);
  const std::size_t exponent = plain.find_first_of("eE");
  if (error != std::errc() || stop != end || exponent == std::string::npos) {
    return decimal_time(plain);
  }
  if (std::abs(number) >= 1e9 && exponent < std::string_view("1.709251200").size()) {
    refuse_time(text, "has lost digits, as in a spreadsheet's scientific notation");
  }
  return decimal_time(fmt::format("{:.{}f}", number, std::abs(number) < 1e6 ? 9 : 6));
}

}  // namespace lakesim
