// Quantities with units, and their conversion from and to text.
//
// `parse<T>` accepts what people type (`15min`, `15 m`, `256 mib`) and throws InputError on a
// missing unit or an impossible value. `spell` writes text that `parse` reads back exactly.
// `rounded` writes an approximation for people to read.
#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace lakesim {

using Duration = std::chrono::nanoseconds;

// A moment on the simulated clock: the time since the start of the warm-up.
using Time = Duration;

// The longest duration that input may state. A few of these add up without overflow.
inline constexpr Duration kLongest = std::chrono::hours(24 * 365 * 30);

// Later than any simulated moment, yet safe to add to one. Spelt `never`.
inline constexpr Duration kNever{std::int64_t{1} << 62};

constexpr double to_seconds(Duration duration) {
  return static_cast<double>(duration.count()) / 1e9;
}

// Rounds to the clock's tick, and saturates at kLongest. Requires seconds >= 0.
constexpr Duration from_seconds(double seconds) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and llround is a library call.
  return seconds < to_seconds(kLongest) ? Duration(static_cast<std::int64_t>(seconds * 1e9 + 0.5))
                                        : kLongest;
}

struct Bytes {
  std::int64_t count = 0;
  auto operator<=>(const Bytes&) const = default;
};

// The largest size that input may state: 1 PiB.
inline constexpr Bytes kLargest{std::int64_t{1} << 50};

// Events per unit of time: `5/s`, `1/h`.
struct Rate {
  double per_second = 0;
  auto operator<=>(const Rate&) const = default;
};

// Bytes per unit of time: `80MB/s`, or `unlimited`.
struct Throughput {
  double bytes_per_second = std::numeric_limits<double>::infinity();
  auto operator<=>(const Throughput&) const = default;
};

// A part of a whole: `2%` or `0.02`.
struct Share {
  double fraction = 0;
  auto operator<=>(const Share&) const = default;
};

// A count of at least 1, or `unlimited`.
struct Quota {
  static constexpr std::int64_t kUnlimited = std::int64_t{1} << 62;
  std::int64_t count = kUnlimited;
  auto operator<=>(const Quota&) const = default;
};

template <class T>
T parse(std::string_view text);

template <>
bool parse<bool>(std::string_view text);
template <>
std::int64_t parse<std::int64_t>(std::string_view text);
template <>
double parse<double>(std::string_view text);
template <>
std::string parse<std::string>(std::string_view text);
template <>
Duration parse<Duration>(std::string_view text);
template <>
Bytes parse<Bytes>(std::string_view text);
template <>
Rate parse<Rate>(std::string_view text);
template <>
Throughput parse<Throughput>(std::string_view text);
template <>
Share parse<Share>(std::string_view text);
template <>
Quota parse<Quota>(std::string_view text);

std::string spell(bool value);
std::string spell(std::int64_t value);
std::string spell(double value);
std::string spell(const std::string& value);
std::string spell(Duration value);
std::string spell(Bytes value);
std::string spell(Rate value);
std::string spell(Throughput value);
std::string spell(Share value);
std::string spell(Quota value);

// Three significant digits: "1,230", "0.0457", "4.1 ms", "1.5 h", "256 MiB", "12.5%".
std::string rounded(double value);
std::string rounded(Duration value);
std::string rounded(Bytes value);
std::string rounded(Share value);

}  // namespace lakesim
