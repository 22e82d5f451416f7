// Belady's MIN (IBM Systems Journal, 1966): evicts the entry whose next use is furthest off. Among
// policies that admit every key, none misses less on a capacity in entries with no expiry.
//
// Only the entries that are needed last are kept in a heap, so most hits cost nothing. Invariant:
// every entry whose next use is after `horizon_` has a current record in the heap, and no record in
// the heap has a use before `horizon_`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/big_vector.h"
#include "policies/eviction.h"

namespace lakesim {

class Belady : public EvictionDefaults {
 public:
  static constexpr bool kNeedsFuture = true;

  void grow_to(std::size_t count) { keys_.resize(count); }
  void prefetch(KeyId key) const { prefetch_item(keys_[key]); }

  void foresee(KeyId key, std::int64_t next_use) { keys_[key].next_use = next_use; }

  void insert(KeyId key, Cost /*cost*/) {
    keys_[key].place = held_.size();
    held_.push_back(key);
    hit(key);
  }

  void hit(KeyId key) {
    if (keys_[key].next_use >= horizon_) {
      heap_.push_back({keys_[key].next_use, key});
      std::push_heap(heap_.begin(), heap_.end());
      if (heap_.size() > held_.size()) {
        move_horizon();
      }
    }
  }

  void erase(KeyId key) {
    keys_[held_.back()].place = keys_[key].place;
    held_[keys_[key].place] = held_.back();
    held_.pop_back();
    keys_[key].place = kNotHeld;
  }

  KeyId victim() {
    for (;;) {
      if (heap_.empty()) {
        move_horizon();
      }
      const auto [at, key] = heap_.front();
      std::pop_heap(heap_.begin(), heap_.end());
      heap_.pop_back();
      if (keys_[key].place != kNotHeld && keys_[key].next_use == at) {
        erase(key);
        return key;
      }
    }
  }

 private:
  static constexpr std::uint32_t kNotHeld = ~std::uint32_t{0};

  struct Key {
    std::int64_t next_use = 0;
    std::uint32_t place = kNotHeld;  // In `held_`.
  };

  struct Use {
    std::int64_t at;
    KeyId key;
    bool operator<(const Use& other) const { return at < other.at; }
  };

  // Rebuilds the heap from the eighth of the entries that are needed last. Only entries that are
  // never needed again can tie at the horizon, so it does no harm to leave some of those for the
  // next rebuild.
  [[gnu::noinline]] void move_horizon() {
    heap_.clear();
    for (const KeyId key : held_) {
      heap_.push_back({keys_[key].next_use, key});
    }
    const auto last = heap_.begin() + std::ssize(heap_) / 8;
    std::nth_element(heap_.begin(), last, heap_.end(),
                     [](const Use& one, const Use& other) { return other < one; });
    horizon_ = last->at;
    heap_.erase(last + 1, heap_.end());
    std::make_heap(heap_.begin(), heap_.end());
  }

  BigVector<Key> keys_;
  std::vector<KeyId> held_;
  std::vector<Use> heap_;  // It may also hold records that are out of date.
  std::int64_t horizon_ = 0;
};

}  // namespace lakesim
