#include "analysis/fit/rate_profile.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <utility>

#include "analysis/fit/samples.h"

namespace lakesim::fitting {

RateProfile::RateProfile(std::span<const Time> times, Duration span, const RateProfile& usual)
    : factors_(usual.factors_) {
  using std::chrono::hours;
  Week events{};
  for (const Time at : times) {
    ++events[at / hours(1) % kHoursInWeek];
  }
  Week seconds{};
  for (std::int64_t hour = 0; hours(hour) < span; ++hour) {
    seconds[hour % kHoursInWeek] += to_seconds(std::min<Duration>(hours(1), span - hours(hour)));
  }
  if (span > hours(2)) {
    refit(factors_.by_hour, 24, 1, events, seconds);
  }
  if (span > std::chrono::days(2)) {
    refit(factors_.by_day, 7, 24, events, seconds);
  }
  sum_up();
}

// Replaces the factors of the hours, or of the days, if Pearson's chi-squared test rejects them.
void RateProfile::refit(std::vector<double>& factors, std::size_t bins, std::size_t hours_in_bin,
                        const Week& events, const Week& seconds) {
  const std::vector<double> before = std::exchange(factors, {});
  std::vector<double> observed(bins);
  std::vector<double> exposure(bins);  // Seconds, weighted by the other kind of factor.
  std::vector<double> expected(bins);
  for (std::size_t hour = 0; hour < kHoursInWeek; ++hour) {
    const std::size_t bin = hour / hours_in_bin % bins;
    const double weight = seconds[hour] * factors_.factor_at(std::chrono::hours(hour));
    observed[bin] += events[hour];
    exposure[bin] += weight;
    expected[bin] += weight * (before.empty() ? 1 : before[bin]);
  }
  const double all = std::accumulate(observed.begin(), observed.end(), 0.0);
  const double all_exposure = std::accumulate(exposure.begin(), exposure.end(), 0.0);
  const double all_expected = std::accumulate(expected.begin(), expected.end(), 1e-9);
  double chi_squared = 0;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const double mean = expected[bin] * all / all_expected;
    chi_squared += std::pow(observed[bin] - mean, 2) / std::max(mean, 0.5);
  }
  // The difference must be beyond chance, and also large enough to matter: about 10%.
  const auto freedom = static_cast<double>(bins - 1);
  if (chi_squared < freedom + std::max(3.5 * std::sqrt(2 * freedom), 0.01 * all)) {
    factors = before;
    return;
  }
  for (std::size_t bin = 0; bin < bins; ++bin) {
    // An hour or day that the log hardly covers is taken to be an average one.
    const bool is_covered = exposure[bin] * static_cast<double>(bins) > 0.05 * all_exposure;
    const double factor = is_covered ? observed[bin] / all * all_exposure / exposure[bin] : 1;
    factors.push_back(std::round(100 * factor) / 100);
  }
  if (std::ranges::max(factors) == 0) {
    factors = before;
  }
}

void RateProfile::sum_up() {
  for (std::size_t hour = 0; hour < kHoursInWeek; ++hour) {
    sums_[hour + 1] = sums_[hour] + factors_.factor_at(std::chrono::hours(hour));
  }
}

double RateProfile::weight_until(Time time) const {
  const double hours = std::max(0.0, to_seconds(time) / 3600);
  const auto whole = static_cast<std::size_t>(hours);
  const std::size_t weeks = whole / kHoursInWeek;
  const std::size_t hour = whole % kHoursInWeek;
  const double part = hours - static_cast<double>(whole);
  return 3600 * (static_cast<double>(weeks) * sums_.back() + sums_[hour] +
                 part * (sums_[hour + 1] - sums_[hour]));
}

Schedule RateProfile::poisson_schedule(double events, Duration span) const {
  Schedule schedule = factors_;
  schedule.poisson = readable_rate(events / std::max(weight_until(span), 1e-3));
  return schedule;
}

}  // namespace lakesim::fitting
