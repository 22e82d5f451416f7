// The eviction of Guava's cache at its default concurrency level: up to four independent LRUs,
// among which keys are divided by hash. A full segment evicts although the cache as a whole has
// room, and an entry that is heavier than its segment's share is not kept.
#pragma once

#include "base/random.h"
#include "policies/costed_lists.h"

namespace lakesim {

class Guava : public EvictionDefaults {
 public:
  static constexpr bool kInsertsFirst = true;

  explicit Guava(Cost capacity) {
    while (segments_ < kMostSegments && segments_ * kCapacityToSplit <= capacity) {
      segments_ *= 2;
    }
    for (unsigned segment = 0; segment < segments_; ++segment) {
      shares_[segment] = capacity / segments_ + (segment < capacity % segments_ ? 1 : 0);
    }
  }

  void grow_to(std::size_t count) { lists_.grow_to(count); }
  void prefetch(KeyId key) const { lists_.prefetch(key); }
  KeyId likely_victim() const { return lists_.front(written_); }

  unsigned segment_of(KeyId key) const { return scramble(key) & (segments_ - 1); }
  bool accepts(KeyId key, Cost cost) const { return cost <= shares_[segment_of(key)]; }

  void insert(KeyId key, Cost cost) {
    written_ = segment_of(key);
    lists_.push_back(key, cost, written_);
  }
  void resize(KeyId key, Cost cost) {
    written_ = segment_of(key);
    lists_.resize(key, cost);
  }
  void hit(KeyId key) { lists_.move_to_back(key); }
  void erase(KeyId key) { lists_.remove(key); }

  bool overflows() const { return lists_.total(written_) > shares_[written_]; }
  KeyId victim() { return lists_.pop_front(written_); }

 private:
  static constexpr unsigned kMostSegments = 4;
  static constexpr Cost kCapacityToSplit = 20;  // A segment this large is split in two.

  unsigned segments_ = 1;
  unsigned written_ = 0;  // The only segment that can be over its share.
  std::array<Cost, kMostSegments> shares_{};
  CostedLists<kMostSegments> lists_;
};

}  // namespace lakesim
