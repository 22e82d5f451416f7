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
    double seconds = 0;  // Sum.

    template <class Archive>
    void serialize(Archive& archive) {
      archive(count, seconds);
    }
  };

  // Requires value >= 0.
  void add(Duration value);
  void merge(const Histogram& other);

  std::int64_t count() const;

  // In seconds; nothing when empty. A percentile is the least value with `share` at or below it.
  std::optional<double> percentile(double share) const;
  std::optional<double> max() const;

  // In rising order. Some are empty.
  const std::vector<Bucket>& buckets() const { return buckets_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(zeros_, first_, buckets_, max_);
  }

 private:
  Bucket& bucket_at(std::int64_t index);

  std::int64_t zeros_ = 0;  // Apart from the buckets, which then span only the values that occur.
  std::int64_t first_ = 0;  // The index of buckets_[0].
  std::vector<Bucket> buckets_;
  Duration max_{};
};

}  // namespace lakesim
