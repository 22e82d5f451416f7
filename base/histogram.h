// The distribution of a duration, in bounded memory. Histograms of separate runs can be merged.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/units.h"

namespace lakesim {

// Buckets are under 1.6% wide. Each keeps the mean of its values, so a percentile is exact when
// its bucket holds one distinct value.
class Histogram {
 public:
  struct Bucket {
    std::int64_t count = 0;
    double seconds = 0;  // The sum of the values in the bucket.

    template <class Archive>
    void serialize(Archive& archive) {
      archive(count, seconds);
    }
  };

  // Requires value >= 0.
  void add(Duration value);
  void merge(const Histogram& other);

  std::int64_t count() const;

  // These return seconds, or nothing if the histogram is empty. A percentile is the smallest value
  // that has at least `share` of the values at or below it.
  std::optional<double> percentile(double share) const;
  std::optional<double> max() const;

  // The buckets in ascending order. Some of them are empty.
  const std::vector<Bucket>& buckets() const { return buckets_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(zeros_, first_, buckets_, max_);
  }

 private:
  Bucket& bucket_at(std::int64_t index);

  // Zeros are counted separately, so that the buckets span only the range of the other values.
  std::int64_t zeros_ = 0;
  std::int64_t first_ = 0;  // The index of buckets_[0].
  std::vector<Bucket> buckets_;
  Duration max_{};
};

}  // namespace lakesim
