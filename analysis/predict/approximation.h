// A value from theory, with a rough bound on its error. The value is shown only while that bound
// is small. Otherwise the user is told which assumption failed.
#pragma once

#include <string>

namespace lakesim {

struct Approximation {
  static constexpr double kUnknown = 1e100;

  double value = 0;
  double error_bound = 0;
  double largest_error = 0;  // The largest single contribution to the bound.
  std::string reason;        // The assumption that causes that contribution.

  void add_error(double more, const std::string& why) { *this += {0, more, more, why}; }
  void rule_out(const std::string& why) { add_error(kUnknown, why); }
  bool is_ruled_out() const { return error_bound >= kUnknown; }

  // Adds `factor` times the error bound of a value from which this one is derived.
  void inherit_error(const Approximation& other, double factor) {
    add_error(other.is_ruled_out() ? kUnknown : other.error_bound * factor, other.reason);
  }

  Approximation& operator+=(const Approximation& other) {
    value += other.value;
    error_bound += other.error_bound;
    if (other.largest_error > largest_error) {
      largest_error = other.largest_error;
      reason = other.reason;
    }
    return *this;
  }
};

}  // namespace lakesim
