// The chance that a key has been written since it was loaded.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "analysis/predict/residence.h"

namespace lakesim {

inline constexpr const char* kUnsettledAges =
    "entries can outlive the warm-up, so their age grows with the length of the run";
inline constexpr const char* kSensitiveAges =
    "busy entries live so long that small changes in the load decide their ages";
inline constexpr const char* kShiftingPartitions =
    "new partitions arrive too often for the keys to be taken as fixed";

// Whether a write of this kind makes a key of the tier out of date.
bool supersedes(Action action, Tier tier, bool is_partitioned);

// Those of the streams that write a stock's keys whose action `counts`.
class KeyWriters {
 public:
  KeyWriters(const Stock& stock, const std::function<bool(Action)>& counts);

  bool reaches(std::size_t band) const;

  // Within any stretch of `seconds`.
  double chance_written(std::size_t band, double seconds) const;

  // Why that chance is wrong, if it is.
  const std::string& obstacle() const { return obstacle_; }

 private:
  double aim(std::size_t write, std::size_t band) const {
    return stock_->group->bands(stock_->tier).written[write][band];
  }

  const Stock* stock_;
  std::vector<std::size_t> writes_;
  std::string obstacle_;
};

// How unsure it is, from 0 to 1, that the steady state's share of hits has this age: it is not if
// entries outlast a change in the daily load, or are only just evicted.
double unsteadiness(const Stock& stock, double age);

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
