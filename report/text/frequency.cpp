#include "report/text/frequency.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/text/quantity.h"

namespace lakesim {
namespace {

// A whole number of at least 1, with at most two significant digits.
std::string round_number(double value) {
  value = std::clamp(value, 1.0, 1e18);
  const double step = std::pow(10, std::max(0.0, std::floor(std::log10(value)) - 1));
  return with_commas(std::llround(std::round(value / step) * step));
}

// "5" and "a month", or "one" and "every 70 days". A noun can go between the two.
struct Recurrence {
  std::string count;
  std::string period;
};

// Requires a rate above zero.
Recurrence recurrence_of(double per_second) {
  constexpr double kDaysInMonth = 365.0 / 12;
  const double days_apart = 1 / (per_second * 86'400);
  // Under 1.5 a month, rounding the count to a whole number would change it by up to a half.
  if (days_apart <= kDaysInMonth / 1.5) {
    return {round_number(kDaysInMonth / days_apart + 1e-9), "a month"};
  }
  if (days_apart < 120) {
    return {"one", fmt::format("every {} days", round_number(days_apart))};
  }
  if (days_apart < 3 * 365) {
    return {"one", fmt::format("every {} months", round_number(days_apart / kDaysInMonth))};
  }
  return {"one", fmt::format("every {} years", round_number(days_apart / 365))};
}

std::string with_predicate(const std::string& subject, std::string_view predicate) {
  return predicate.empty() ? subject : fmt::format("{} {}", subject, predicate);
}

}  // namespace

std::string how_often(double share, std::optional<double> queries_per_second,
                      const Predicate& predicate) {
  if (share <= 0) {
    return with_predicate("no query", predicate.singular);
  }
  const std::string text =
      share >= 0.1
          ? with_predicate(percent(share) + " of queries", predicate.plural)
          : with_predicate("about 1 query in " + round_number(1 / share), predicate.singular);
  return queries_per_second > 0.0 ? text + ", or " + times_a_month(share * *queries_per_second)
                                  : text;
}

std::string times_a_month(double per_second) {
  if (per_second <= 0) {
    return "none";
  }
  const auto [count, period] = recurrence_of(per_second);
  return count + ' ' + period;
}

std::string RateUnit::number(double per_second) const {
  return quantity(per_second * (is_daily_ ? 86'400 : 1), Metric::Unit::per_second);
}

std::string RateUnit::phrase(double per_second, std::string_view singular_noun) const {
  std::string text = number(per_second);
  if (!singular_noun.empty()) {
    text += fmt::format(" {}{}", singular_noun, text == "1" ? "" : "s");
  }
  return text + (is_daily_ ? " a day" : " a second");
}

}  // namespace lakesim
