// Summaries of samples, rounded so that a person can read the scenario that holds them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/drawn.h"

namespace lakesim::fitting {

double three_digits(double value);
Duration readable_duration(double seconds);
Rate readable_rate(double per_second);
Share readable_share(double fraction);

// The value that this share of the sample lies below. Requires a sample that is not empty.
double quantile_of(std::vector<double> sample, double share);

// The uniform distribution that has a sample's mean and variance.
struct UniformFit {
  explicit UniformFit(std::span<const double> sample);

  double mean = 0;
  double width = 0;

  double low() const { return std::max(0.0, mean - width / 2); }
  double high() const { return mean + width / 2; }
};

// Up to eight equally likely whole numbers, spread as the sample is and with nearly its mean.
Drawn<std::int64_t> typical_counts(std::vector<double> sample);

// A constant if the values are all the same, else a choice among them. They must be in order.
template <class T>
Drawn<T> choice_among(std::vector<T> values) {
  // [1, 1, 7, 7] says no more than [1, 7].
  for (bool is_doubled = true; is_doubled && values.size() % 2 == 0;) {
    std::vector<T> halved;
    for (std::size_t i = 0; i < values.size(); i += 2) {
      is_doubled = is_doubled && values[i] == values[i + 1];
      halved.push_back(values[i]);
    }
    if (is_doubled) {
      values = halved;
    }
  }
  return values.size() == 1 ? Drawn<T>(values.front()) : Drawn<T>(Drawn<T>::Kind::choice, values);
}

// The step by which to go through `size` items, so as to visit at most about `most` of them.
constexpr std::size_t stride_for(std::size_t size, std::size_t most) { return size / most + 1; }

}  // namespace lakesim::fitting
