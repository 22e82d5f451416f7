#include "report/text/quantity.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <cmath>

#include "base/text.h"

namespace lakesim {
namespace {

// As `rounded`, but with no exponent for a small number.
std::string plain_digits(double value) {
  if (value > 1e-9 && value < 1e-3) {
    const int decimals = static_cast<int>(std::ceil(-std::log10(value))) + 1;
    std::string text = fmt::format("{:.{}f}", value, decimals);
    return text.erase(text.find_last_not_of('0') + 1);
  }
  return rounded(value);
}

// A unit that both ends share is given once: "4.1 to 4.6 ms".
std::string from_to(const std::string& low, const std::string& high) {
  const auto space = low.find(' ');
  const bool shared = space != std::string::npos && high.ends_with(low.substr(space));
  return fmt::format("{} to {}", shared ? low.substr(0, space) : low, high);
}

}  // namespace

std::string percent(double fraction) {
  // Near 100%, what matters is how much is missing. A share that misses 99% is not rounded up to
  // it.
  if (fraction > 0.9899 && fraction < 0.99 - 1e-12) {
    return "98.99%";
  }
  std::string text = fraction > 0.98 && fraction < 0.999 ? fmt::format("{:.2f}%", fraction * 100)
                                                         : rounded(Share{fraction});
  if (text.find('.') != std::string::npos) {
    text.erase(text.find_last_not_of("0%") + 1);
    text.erase(text.find_last_not_of('.') + 1);
    text += '%';
  }
  return text;
}

std::string quantity(double value, Metric::Unit unit) {
  if (value < 0) {
    return "-" + quantity(-value, unit);
  }
  switch (unit) {
    case Metric::Unit::count:
      return value == std::floor(value) && value < 1e18 ? with_commas(std::llround(value))
                                                        : plain_digits(value);
    case Metric::Unit::fraction:
      return percent(value);
    case Metric::Unit::seconds:
      return rounded(from_seconds(value));
    case Metric::Unit::bytes:
      return rounded(Bytes{std::llround(value)});
    case Metric::Unit::dollars:
      return "$" +
             (value >= 0.01 && value < 100 ? fmt::format("{:.2f}", value) : plain_digits(value));
    case Metric::Unit::entries:
      // Three digits would round a full cache of 32,768 entries past its capacity.
      return value >= 1000 && value < 1e18 ? with_commas(std::llround(value)) : plain_digits(value);
    case Metric::Unit::per_second:
      break;
  }
  return plain_digits(value);
}

std::string quantity(const Interval& interval, Metric::Unit unit) {
  return from_to(quantity(interval.low, unit), quantity(interval.high, unit));
}

std::string change(double value, Metric::Unit unit) {
  const char* sign = value > 0 ? "+" : "";
  return unit == Metric::Unit::fraction
             ? fmt::format("{}{} pts", sign, quantity(value * 100, Metric::Unit::entries))
             : sign + quantity(value, unit);
}

std::string change(const Interval& interval, Metric::Unit unit) {
  return from_to(change(interval.low, unit), change(interval.high, unit));
}

std::string label_with_unit(const Metric& metric) {
  return fmt::format("{}{}{}", metric.label,
                     metric.unit == Metric::Unit::per_second ? " (calls/s)" : "",
                     metric.unit == Metric::Unit::dollars ? " a month" : "");
}

std::string short_label(const Metric& metric) {
  return metric.name == "stale_query_rate"
             ? "Stale queries"
             : absl::StrReplaceAll(label_with_unit(metric), {{" load (calls/s)", " calls/s"},
                                                             {" time,", ""},
                                                             {"lanning time", "lanning"},
                                                             {",", ""},
                                                             {"Request cost", "Cost"}});
}

const Metric& metric_named(std::string_view name) { return metrics()[metric_index(name)]; }

}  // namespace lakesim
