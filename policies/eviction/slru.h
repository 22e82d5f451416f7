// Segmented LRU (Karedla, Love and Wherry, IEEE Computer, 1994), with ClickHouse's default split.
//
// A new entry starts in the probationary segment. A hit moves it to the protected segment, which
// may fill half of the capacity. When that overflows, its least recently used entries return to
// probation. Only probationary entries are evicted.
#pragma once

#include <cstdint>

#include "policies/costed_lists.h"

namespace lakesim {

class SegmentedLru : public EvictionDefaults {
 public:
  static constexpr bool kInsertsFirst = true;

  explicit SegmentedLru(Cost capacity) : protected_share_(capacity / 2) {}

  void grow_to(std::size_t count) { segments_.grow_to(count); }
  void prefetch(KeyId key) const { segments_.prefetch(key); }
  KeyId likely_victim() const { return segments_.front(kProbation); }

  void insert(KeyId key, Cost cost) { segments_.push_back(key, cost, kProbation); }
  void erase(KeyId key) { segments_.remove(key); }

  void hit(KeyId key) {
    segments_.move_to_back(key, kProtected);
    segments_.spill(kProtected, protected_share_, kProbation);
  }

  void resize(KeyId key, Cost cost) {
    segments_.resize(key, cost);
    segments_.spill(kProtected, protected_share_, kProbation);
  }

  // The protected segment alone never fills the cache, so probation is not empty here.
  KeyId victim() { return segments_.pop_front(kProbation); }

 private:
  enum : std::uint8_t { kProbation, kProtected };

  Cost protected_share_;
  CostedLists<2> segments_;
};

}  // namespace lakesim
