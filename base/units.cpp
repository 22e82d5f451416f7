#include "base/units.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <span>

#include "base/error.h"
#include "base/text.h"

namespace lakesim {
namespace {

struct Unit {
  std::int64_t size;
  std::array<std::string_view, 5> names;  // The first is the one that lakesim writes.
};

constexpr std::int64_t kSecond = 1'000'000'000;
constexpr std::array kTimeUnits{
    Unit{86400 * kSecond, {"d", "day", "days"}},
    Unit{3600 * kSecond, {"h", "hr", "hrs", "hour", "hours"}},
    Unit{60 * kSecond, {"m", "min", "mins", "minute", "minutes"}},
    Unit{kSecond, {"s", "sec", "secs", "second", "seconds"}},
    Unit{1'000'000, {"ms", "msec", "millis", "millisecond", "milliseconds"}},
    Unit{1000, {"us", "µs", "μs", "microsecond", "microseconds"}},
    Unit{1, {"ns"}},
    Unit{kSecond * 86400 * 7, {"w", "week", "weeks"}},
};
constexpr std::array kSizeUnits{
    Unit{1LL << 40, {"TiB"}}, Unit{1'000'000'000'000, {"TB"}}, Unit{1LL << 30, {"GiB"}},
    Unit{kSecond, {"GB"}},    Unit{1'000'000, {"MB"}},         Unit{1LL << 20, {"MiB"}},
    Unit{1000, {"kB"}},       Unit{1LL << 10, {"KiB"}},        Unit{1, {"B", "byte", "bytes"}},
};

std::string_view trimmed(std::string_view text) {
  const auto first = text.find_first_not_of(" \t");
  return first == std::string_view::npos
             ? std::string_view()
             : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

bool is_any_of(std::string_view text, std::span<const std::string_view> words) {
  const auto lower = [](char letter) { return absl::ascii_tolower(letter); };
  return !text.empty() && std::ranges::any_of(words, [&](std::string_view word) {
    return std::ranges::equal(trimmed(text), word, {}, lower, lower);
  });
}

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return is_any_of(text, std::span(words.begin(), words.size()));
}

std::optional<std::int64_t> size_of_unit(std::string_view name, std::span<const Unit> units) {
  const auto unit =
      std::ranges::find_if(units, [&](const Unit& each) { return is_any_of(name, each.names); });
  return unit == units.end() ? std::nullopt : std::optional(unit->size);
}

[[noreturn]] void refuse(std::string_view text, std::string_view cause) {
  throw InputError(fmt::format("{} {}", quote(text), cause));
}

// Parses and removes the number at the front of `rest`, which is a part of `text`. A long double
// holds any int64 exactly.
long double take_number(std::string_view& rest, std::string_view text, std::string_view wanted) {
  const std::size_t end = std::min(rest.find_first_not_of("0123456789._+-eE"), rest.size());
  std::string digits(rest.substr(0, end));
  std::erase(digits, '_');
  if (digits.starts_with('+')) {
    digits.erase(0, 1);
  }
  long double number = 0;
  const char* last = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), last, number);
  if (rest.substr(end).starts_with(',')) {
    refuse(text, "has a comma, which is ambiguous; write 1000 or 1.5");
  }
  if (error != std::errc() || stop != last || !std::isfinite(static_cast<double>(number))) {
    refuse(text, fmt::format("is not {}", wanted));
  }
  rest = trimmed(rest.substr(end));
  return number;
}

long double take_amount(std::string_view& rest, std::string_view text, std::string_view wanted) {
  const long double number = take_number(rest, text, wanted);
  if (number < 0) {
    refuse(text, "is negative");
  }
  return number;
}

long double whole_text_as_number(std::string_view text, std::string_view wanted) {
  std::string_view rest = trimmed(text);
  const long double number = take_number(rest, text, wanted);
  if (!rest.empty()) {
    refuse(text, fmt::format("is not {}", wanted));
  }
  return number;
}

// Splits `5/s` or `1/15m` into what is counted and the period in seconds.
std::pair<std::string_view, double> split_at_slash(std::string_view text,
                                                   std::string_view example) {
  const auto slash = text.find('/');
  if (slash == std::string_view::npos) {
    refuse(text, fmt::format("needs a unit, as in {}", example));
  }
  const std::string_view period = text.substr(slash + 1);
  const auto unit = size_of_unit(period, kTimeUnits);
  if (!unit && !trimmed(period).empty() && !absl::ascii_isdigit(trimmed(period).front())) {
    refuse(text, "has an unknown unit; use /s, /m, /h or /d");
  }
  const Duration length = unit ? Duration(*unit) : parse<Duration>(period);
  if (length == Duration::zero()) {
    refuse(text, "divides by zero");
  }
  return {text.substr(0, slash), to_seconds(length)};
}

std::string in_largest_unit(std::int64_t amount, std::span<const Unit> units) {
  const Unit& unit =
      *std::ranges::find_if(units, [&](const Unit& each) { return amount % each.size == 0; });
  return fmt::format("{}{}", amount / unit.size, unit.names[0]);
}

}  // namespace

template <>
bool parse<bool>(std::string_view text) {
  if (is_any_of(text, {"true", "yes", "on", "1"})) {
    return true;
  }
  if (is_any_of(text, {"false", "no", "off", "0"})) {
    return false;
  }
  refuse(text, "is not true or false");
}

template <>
std::int64_t parse<std::int64_t>(std::string_view text) {
  const long double number = whole_text_as_number(text, "a whole number");
  if (number != std::floor(number)) {
    refuse(text, "is not a whole number");
  }
  if (std::abs(number) > static_cast<long double>(std::numeric_limits<std::int64_t>::max())) {
    refuse(text, "is too large");
  }
  return static_cast<std::int64_t>(number);
}

template <>
double parse<double>(std::string_view text) {
  return static_cast<double>(whole_text_as_number(text, "a number"));
}

template <>
std::string parse<std::string>(std::string_view text) {
  return std::string(text);
}

template <>
Duration parse<Duration>(std::string_view text) {
  if (is_any_of(text, {"never", "none", "forever", "inf", "unlimited"})) {
    return kNever;
  }
  long double total = 0;
  std::string_view rest = trimmed(text);
  do {  // One iteration for each part of `1h30m`.
    const long double number = take_amount(rest, text, "a duration such as 15m");
    const std::string_view name = rest.substr(0, rest.find_first_of("0123456789"));
    const auto unit = size_of_unit(name, kTimeUnits);
    if (name.empty() && number != 0) {
      refuse(text, "needs a unit: ms, s, m, h or d");
    }
    if (!name.empty() && !unit) {
      refuse(text, "has an unknown unit; use ms, s, m, h or d");
    }
    if (trimmed(name) == "M") {
      refuse(text, "could mean minutes or months; write m for minutes, or use d");
    }
    total += number * static_cast<long double>(unit.value_or(0));
    rest.remove_prefix(name.size());
  } while (!rest.empty());
  if (total > static_cast<long double>(kLongest.count())) {
    refuse(text, "is longer than the limit of 30 years");
  }
  return Duration(std::llround(total));
}

template <>
Bytes parse<Bytes>(std::string_view text) {
  std::string_view rest = trimmed(text);
  const long double number = take_amount(rest, text, "a size such as 256MiB");
  const auto unit = size_of_unit(rest, kSizeUnits);
  if (!unit && (number != 0 || !rest.empty())) {
    refuse(text, fmt::format("{}: B, kB, MB, GB, KiB, MiB or GiB",
                             rest.empty() ? "needs a unit" : "has an unknown unit; use"));
  }
  const long double total = number * static_cast<long double>(unit.value_or(0));
  if (total > static_cast<long double>(kLargest.count)) {
    refuse(text, "is larger than the limit of 1024TiB");
  }
  return {std::llround(total)};
}

template <>
Rate parse<Rate>(std::string_view text) {
  const auto [events, seconds] = split_at_slash(text, "5/s, 5/m, 5/h or 5/d");
  const auto number = static_cast<double>(whole_text_as_number(events, "a number"));
  if (number < 0) {
    refuse(text, "is negative");
  }
  if (number / seconds > 1e8) {
    refuse(text, "is above the limit of 100,000,000/s");
  }
  return {number / seconds};
}

template <>
Throughput parse<Throughput>(std::string_view text) {
  if (is_any_of(text, {"unlimited", "inf"})) {
    return {};
  }
  const auto [size, seconds] = split_at_slash(text, "80MB/s");
  const double speed = static_cast<double>(parse<Bytes>(size).count) / seconds;
  if (speed < 1) {
    refuse(text, "is below 1B/s");
  }
  return {std::round(speed)};
}

template <>
Share parse<Share>(std::string_view text) {
  std::string_view rest = trimmed(text);
  const long double number = take_amount(rest, text, "a share such as 2% or 0.02");
  if (!rest.empty() && rest != "%") {
    refuse(text, "is not a share such as 2% or 0.02");
  }
  if (rest.empty() && number > 1) {
    refuse(text, "is ambiguous; write a percentage with its % sign");
  }
  return {static_cast<double>(rest.empty() ? number : number / 100)};
}

template <>
Quota parse<Quota>(std::string_view text) {
  if (is_any_of(text, {"unlimited", "none", "inf"})) {
    return {};
  }
  const auto count = parse<std::int64_t>(text);
  if (count < 1) {
    refuse(text, "must be at least 1, or unlimited");
  }
  return {std::min(count, Quota::kUnlimited)};
}

std::string spell(bool value) { return value ? "true" : "false"; }

std::string spell(std::int64_t value) { return fmt::format("{}", value); }

std::string spell(double value) { return fmt::format("{}", value); }

std::string spell(const std::string& value) { return value; }

std::string spell(Duration value) {
  if (value >= kNever) {
    return "never";
  }
  return value == Duration::zero() ? "0s" : in_largest_unit(value.count(), kTimeUnits);
}

std::string spell(Bytes value) {
  return value.count == 0 ? "0B" : in_largest_unit(value.count, kSizeUnits);
}

std::string spell(Rate value) {
  std::string best = fmt::format("{:.17g}/s", value.per_second);
  for (const Unit& unit : std::span(kTimeUnits).first(4)) {
    const double events = value.per_second * to_seconds(Duration(unit.size));
    const std::string text = fmt::format("{:.12g}/{}", events, unit.names[0]);
    if (text.size() <= best.size() && parse<Rate>(text) == value) {
      best = text;
    }
  }
  return best;
}

std::string spell(Throughput value) {
  return std::isinf(value.bytes_per_second)
             ? "unlimited"
             : spell(Bytes{std::llround(value.bytes_per_second)}) + "/s";
}

std::string spell(Share value) {
  const std::string brief = fmt::format("{:.12g}%", value.fraction * 100);
  return parse<Share>(brief) == value
             ? brief
             : fmt::format("{:.20g}%", static_cast<long double>(value.fraction) * 100);
}

std::string spell(Quota value) {
  return value.count == Quota::kUnlimited ? "unlimited" : spell(value.count);
}

std::string rounded(double value) {
  if (std::abs(value) >= 999.5 && std::abs(value) < 1e18) {
    return with_commas(std::llround(parse<double>(fmt::format("{:.3g}", value))));
  }
  return fmt::format("{:.3g}", value);
}

std::string rounded(Duration value) {
  if (value >= kNever) {
    return "never";
  }
  for (const Unit& unit : std::span(kTimeUnits).first(6)) {
    if (value.count() >= unit.size) {
      return fmt::format("{} {}", rounded(to_seconds(value) / to_seconds(Duration(unit.size))),
                         unit.names[0] == "m" ? "min" : unit.names[0]);
    }
  }
  return value == Duration::zero() ? "0 s" : fmt::format("{} ns", value.count());
}

std::string rounded(Bytes value) {
  for (const Unit& unit : kSizeUnits) {
    if (unit.names[0].ends_with("iB") && value.count >= unit.size) {
      const double amount = static_cast<double>(value.count) / static_cast<double>(unit.size);
      return fmt::format("{} {}", rounded(amount), unit.names[0]);
    }
  }
  return fmt::format("{} B", value.count);
}

std::string rounded(Share value) {
  // Use enough digits that a share just under 100% is never shown as 100%, and a tiny share never
  // needs an exponent.
  const double percent = value.fraction * 100;
  const double gap = std::min(std::abs(percent), std::abs(100 - percent));
  if (gap > 0 && gap < 0.1) {
    const int digits = std::min(9, static_cast<int>(std::ceil(-std::log10(gap))) + 1);
    return fmt::format("{:.{}f}%", percent, digits);
  }
  return rounded(percent) + "%";
}

}  // namespace lakesim
