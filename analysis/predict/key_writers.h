// The chance that a key has been written since it was loaded.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "analysis/predict/occupancy.h"

namespace lakesim {

inline constexpr const char* kAgesGrowWithRun =
    "entries can outlive the warm-up, so their age grows with the length of the run";
inline constexpr const char* kSensitiveAges =
    "busy entries live so long that small changes in the load decide their ages";
inline constexpr const char* kShiftingPartitions =
    "new partitions arrive too often for the keys to be taken as fixed";

// The write streams that change a population's keys, limited to the actions that `counts` accepts.
class KeyWriters {
 public:
  KeyWriters(const KeyPopulation& population, const std::function<bool(Action)>& counts);

  bool reaches(std::size_t band) const;

  // The chance that a key of this band is written within any stretch of `seconds`.
  double chance_written(std::size_t band, double seconds) const;

  // If not empty, the reason why `chance_written` cannot be trusted.
  const std::string& unmet_assumption() const { return unmet_assumption_; }

 private:
  double chance_per_write(std::size_t write, std::size_t band) const {
    return population_->group->bands(population_->tier).written[write][band];
  }

  const KeyPopulation* population_;
  std::vector<std::size_t> writes_;
  std::string unmet_assumption_;
};

// How far, from 0 to 1, the steady state's share of hits at this age may be wrong. It is unreliable
// if entries outlive a change in the daily load, or if small changes decide when they are evicted.
double unsteadiness(const KeyPopulation& population, double age);

// The mean of `value(age)` over the measured period, given that no entry is older than the run.
template <class Value>
double within_run(const Period& period, double age, Value value) {
  constexpr int kTimes = 16;
  if (age <= to_seconds(period.start)) {
    return value(age);
  }
  double sum = 0;
  for (int i = 0; i < kTimes; ++i) {
    sum += value(
        std::min(age, to_seconds(period.start) + to_seconds(period.length) * (i + 0.5) / kTimes));
  }
  return sum / kTimes;
}

}  // namespace lakesim
