// At what times of day some events fall. A fit needs this for staleness: a write at the busiest
// hour is missed by many more queries than one at night.
#pragma once

#include <array>
#include <complex>
#include <optional>
#include <vector>

#include "workloads/synthetic/schedule.h"

namespace lakesim {

// Times of day count from time 0 of the log, which is also that of the fitted scenario.
class DailyCycle {
 public:
  // A part of the day, outside which the events hardly ever fall.
  struct Slot {
    Duration start;
    Duration length;
    double share;  // Of the events.
  };

  // Only the whole days within `span` are counted, and it takes two to show a cycle.
  void add(Time at, Duration span);

  // The sine wave that fits the events' rate. Nothing if it is weak, or could be chance.
  std::optional<Schedule::DayNight> wave() const;

  // Empty unless the events keep to a few short slots, as scheduled jobs do.
  std::vector<Slot> slots() const;

 private:
  static constexpr int kBins = 96;

  double events_ = 0;
  std::complex<double> first_harmonic_;
  std::array<double, kBins> bins_{};
};

}  // namespace lakesim
