// How a rate varies with the hour of the day and the day of the week. Staleness depends on it: a
// write at the busiest hour is missed by many more queries than one at night.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "workloads/synthetic/schedule.h"

namespace lakesim::fitting {

// Hours and days count from time 0 of the log, which is also that of the fitted scenario.
class RateProfile {
 public:
  // A rate that does not vary.
  RateProfile() { sum_up(); }

  // The profile of events within `span`. It keeps the hours, or the days, of `usual` unless the
  // events clearly depart from them.
  RateProfile(std::span<const Time> times, Duration span, const RateProfile& usual);

  // As Schedule's options of these names. Each is empty, or has a mean of about 1.
  const std::vector<double>& by_hour() const { return factors_.by_hour; }
  const std::vector<double>& by_day() const { return factors_.by_day; }

  // The integral of the factor over a stretch of time, in seconds. Times before 0 count nothing.
  double weight_between(Time from, Time to) const { return weight_until(to) - weight_until(from); }

  // The Poisson schedule with this profile that is expected to give `events` within `span`.
  Schedule poisson_schedule(double events, Duration span) const;

 private:
  static constexpr std::size_t kHoursInWeek = 168;
  using Week = std::array<double, kHoursInWeek>;

  void refit(std::vector<double>& factors, std::size_t bins, std::size_t hours_in_bin,
             const Week& events, const Week& seconds);
  void sum_up();
  double weight_until(Time time) const;

  Schedule factors_;
  std::array<double, kHoursInWeek + 1> sums_{};  // Of the factors of the hours before each.
};

}  // namespace lakesim::fitting
