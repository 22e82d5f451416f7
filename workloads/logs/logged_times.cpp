#include "workloads/logs/logged_times.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include "io/cells.h"

namespace lakesim {

const Histogram* LoggedTimes::metastore_calls() const {
  constexpr std::int64_t kFewestTimes = 10;
  if (table_calls.count() >= kFewestTimes) {
    return &table_calls;
  }
  // Behind a metastore cache most queries do not wait, and the waits say nothing about a call.
  constexpr double kShortestCallSeconds = 0.002;
  const bool nearly_all_wait = planning_waits.percentile(0.1) >= kShortestCallSeconds;
  return planning_waits.count() >= kFewestTimes && nearly_all_wait ? &planning_waits : nullptr;
}

std::optional<Drawn<Duration>> LoggedTimes::metastore_latency() const {
  const Histogram* calls = metastore_calls();
  if (calls == nullptr) {
    return std::nullopt;
  }
  // Logs count whole milliseconds, so a time of 0 stands for anything under one.
  const double median = std::max(*calls->percentile(0.5), 0.0005);
  const double p90 = std::max(*calls->percentile(0.9), median);
  // Of a normal distribution, the 99th percentile is this many times as far out as the 90th.
  constexpr double kDeviationsAtP99OverP90 = 2.3263 / 1.2816;
  const auto tenths_of_ms = [](double seconds) {
    using Tenths = std::chrono::duration<std::int64_t, std::ratio<1, 10'000>>;
    return Duration(std::chrono::round<Tenths>(from_seconds(seconds)));
  };
  return Drawn<Duration>(Drawn<Duration>::Kind::lognormal,
                         {tenths_of_ms(median),
                          tenths_of_ms(median * std::pow(p90 / median, kDeviationsAtP99OverP90))});
}

std::optional<std::uint32_t> number_after(std::string_view text, std::string_view label) {
  const std::size_t place = text.find(label);
  if (place == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view rest = without_blanks(text.substr(place + label.size()));
  std::uint32_t number = 0;
  const bool is_read =
      std::from_chars(rest.data(), rest.data() + rest.size(), number).ec == std::errc();
  return is_read ? std::optional(number) : std::nullopt;
}

}  // namespace lakesim
