#include "base/histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lakesim {

Histogram::Bucket& Histogram::bucket_at(std::int64_t index) {
  if (buckets_.empty()) {
    first_ = index;
  } else if (index < first_) {
    buckets_.insert(buckets_.begin(), first_ - index, Bucket{});
    first_ = index;
  }
  if (index - first_ >= std::ssize(buckets_)) {
    buckets_.resize(index - first_ + 1);
  }
  return buckets_[index - first_];
}

void Histogram::add(Duration value) {
  if (value == Duration::zero()) {
    ++zeros_;
    return;
  }
  // A bucket's index is the exponent of the value as a double, and the top bits of its mantissa.
  constexpr int kDroppedBits = 52 - 6;
  const double seconds = to_seconds(value);
  Bucket& bucket = bucket_at(std::bit_cast<std::int64_t>(seconds) >> kDroppedBits);
  ++bucket.count;
  bucket.seconds += seconds;
  max_ = std::max(max_, value);
}

void Histogram::merge(const Histogram& other) {
  zeros_ += other.zeros_;
  max_ = std::max(max_, other.max_);
  for (std::int64_t i = 0; i < std::ssize(other.buckets_); ++i) {
    Bucket& bucket = bucket_at(other.first_ + i);
    bucket.count += other.buckets_[i].count;
    bucket.seconds += other.buckets_[i].seconds;
  }
}

std::int64_t Histogram::count() const {
  std::int64_t total = zeros_;
  for (const Bucket& bucket : buckets_) {
    total += bucket.count;
  }
  return total;
}

std::optional<double> Histogram::percentile(double share) const {
  const std::int64_t total = count();
  if (total == 0) {
    return std::nullopt;
  }
  auto wanted = static_cast<std::int64_t>(std::ceil(share * static_cast<double>(total))) - zeros_;
  if (wanted <= 0) {
    return 0.0;
  }
  for (const Bucket& bucket : buckets_) {
    wanted -= bucket.count;
    if (wanted <= 0) {
      return std::min(bucket.seconds / static_cast<double>(bucket.count), to_seconds(max_));
    }
  }
  return max();
}

std::optional<double> Histogram::max() const {
  return count() == 0 ? std::nullopt : std::optional(to_seconds(max_));
}

}  // namespace lakesim
