// A level that changes in steps, such as the bytes in a cache, and its integral over time.
#pragma once

#include <cstdint>

#include "base/units.h"

namespace lakesim {

class Gauge {
 public:
  // `now` must not be earlier than in the previous call.
  void add(std::int64_t change, Time now) {
    area_ += static_cast<double>(level_) * static_cast<double>((now - changed_).count());
    changed_ = now;
    level_ += change;
  }

  std::int64_t level() const { return level_; }

  // Returns the integral of the level, in level-seconds, since the last call or since time 0.
  double take_area(Time now) {
    add(0, now);
    const double area = area_ / 1e9;
    area_ = 0;
    return area;
  }

 private:
  std::int64_t level_ = 0;
  Time changed_{};
  double area_ = 0;
};

}  // namespace lakesim
