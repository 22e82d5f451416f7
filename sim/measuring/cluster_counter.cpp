#include "sim/measuring/cluster_counter.h"

#include <algorithm>
#include <cmath>

namespace lakesim {

void ClusterCounter::summarise(Clusters& clusters) const {
  double total = 0;
  double squares = 0;
  double filled = 0;
  for (const double count : buckets_) {
    total += count;
    squares += count * count;
    filled += count > 0 ? 1 : 0;
  }
  constexpr double kAll = kBuckets;
  clusters.incidents = std::round(-kAll * std::log1p(-std::min(filled, kAll - 0.5) / kAll));
  clusters.sum_of_squares = std::max(total, (squares - total * total / kAll) / (1 - 1 / kAll));
}

}  // namespace lakesim
