// SIEVE (Zhang, Yang, Yue, Vigfusson and Rashmi, NSDI 2024).
//
// Like CLOCK, but an entry that the hand passes stays where it is, while new entries join at the
// back. So new entries that get no hit are soon sifted out from among the old ones that do.
#pragma once

#include "policies/eviction.h"
#include "policies/key_lists.h"

namespace lakesim {

class Sieve : public EvictionDefaults {
 public:
  void grow_to(std::size_t count) { visited_.grow_to(count); }
  void prefetch(KeyId key) const { visited_.prefetch(key); }
  KeyId likely_victim() const { return hand_; }

  void insert(KeyId key, Cost /*cost*/) {
    visited_[key] = false;
    visited_.push_back(key);
  }
  void hit(KeyId key) { visited_[key] = true; }

  void erase(KeyId key) {
    if (hand_ == key) {
      hand_ = visited_.next(key);
    }
    visited_.remove(key);
  }

  KeyId victim() {
    KeyId key = hand_;
    for (; key == kEnd || visited_[key]; key = visited_.next(key)) {
      visited_[key] = false;
    }
    hand_ = visited_.next(key);
    visited_.remove(key);
    return key;
  }

 private:
  static constexpr KeyId kEnd = KeyLists<bool>::end();

  KeyLists<bool> visited_;
  KeyId hand_ = kEnd;  // From the end it starts again at the oldest entry.
};

}  // namespace lakesim
