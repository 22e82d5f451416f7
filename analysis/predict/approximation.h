// A value from theory, with a rough bound on what the theory leaves out. It is shown only while
// that slack is small; otherwise its reason is.
#pragma once

#include <string>

namespace lakesim {

struct Approximation {
  static constexpr double kUnknown = 1e100;

  double value = 0;
  double slack = 0;
  double largest = 0;  // The largest part of the slack,
  std::string reason;  // and the assumption that it is due to.

  void doubt(double more, const std::string& why) { *this += {0, more, more, why}; }
  void rule_out(const std::string& why) { doubt(kUnknown, why); }
  bool is_ruled_out() const { return slack >= kUnknown; }

  // Takes on `factor` times the slack of another value.
  void inherit(const Approximation& other, double factor) {
    doubt(other.is_ruled_out() ? kUnknown : other.slack * factor, other.reason);
  }

  Approximation& operator+=(const Approximation& other) {
    value += other.value;
    slack += other.slack;
    if (other.largest > largest) {
      largest = other.largest;
      reason = other.reason;
    }
    return *this;
  }
};

}  // namespace lakesim
