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

std::vector<float> ClusterCounter::by_incident() const {
  static_assert(kBuckets % kIncidentBuckets == 0);
  std::vector<float> counts(buckets_.empty() ? 0 : kIncidentBuckets);
  for (std::size_t i = 0; i < buckets_.size(); ++i) {
    counts[i % kIncidentBuckets] += static_cast<float>(buckets_[i]);
  }
  return counts;
}

}  // namespace lakesim
