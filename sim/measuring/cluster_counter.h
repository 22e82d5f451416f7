// Counts wrong answers by the write that caused them, in fixed memory.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/measuring/run_result.h"

namespace lakesim {

// Causes are hashed into buckets, and the sums are corrected for the collisions to be expected.
// With few incidents, which is when they matter, there are hardly any.
class ClusterCounter {
 public:
  // `cause` is a well-mixed hash.
  void add(std::uint64_t cause) {
    if (buckets_.empty()) {
      buckets_.resize(kBuckets);
    }
    ++buckets_[cause % kBuckets];
  }

  // Sets `incidents` and `sum_of_squares`.
  void summarise(Clusters& clusters) const;

  // The counts, as Scope::by_incident holds them.
  std::vector<float> by_incident() const;

 private:
  static constexpr std::size_t kBuckets = 1024;
  std::vector<double> buckets_;
};

}  // namespace lakesim
