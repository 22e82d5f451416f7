// What a `select` picks from a list of partitions, as probabilities.
#pragma once

#include <cstdint>
#include <vector>

#include "workloads/selection.h"

namespace lakesim {

struct SelectionProfile {
  // Requires size > 0.
  SelectionProfile(const Selection& select, std::int64_t size);

  std::vector<double> chances;  // That each partition is picked, from the newest back.
  std::vector<double> counts;   // That 0, 1, 2... partitions are.
};

// Equally likely values that stand for a distribution: one for a constant, else `points`.
template <class T>
std::vector<T> representatives(const Drawn<T>& drawn, int points) {
  if (drawn.is_constant() || drawn.kind() == Drawn<T>::Kind::choice) {
    return drawn.values();
  }
  std::vector<T> values;
  values.reserve(points);
  for (int i = 0; i < points; ++i) {
    values.push_back(drawn.quantile((i + 0.5) / points));
  }
  return values;
}

}  // namespace lakesim
