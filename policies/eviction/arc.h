// The adaptive replacement cache (Megiddo and Modha, FAST 2003).
//
// Entries that were used once (the paper's T1) and more often (T2) are two LRU lists. Each has a
// list of ghosts, the keys that it last evicted (B1, B2). A miss on a ghost shows that its list was
// too short, and moves the target size of T1. With a capacity in bytes, sizes and steps are bytes.
// An entry that expires or is invalidated leaves no ghost, as no split would have kept it.
#pragma once

#include <algorithm>

#include "policies/costed_lists.h"

namespace lakesim {

class Arc : public EvictionDefaults {
 public:
  explicit Arc(Cost capacity) : capacity_(capacity) {}

  void grow_to(std::size_t count) { lists_.grow_to(count); }
  void prefetch(KeyId key) const { lists_.prefetch(key); }
  KeyId likely_victim() const { return lists_.front(kRecent); }

  void announce(KeyId key, Cost cost) {
    came_from_ = lists_.list_of(key);
    if (came_from_ == kRecentGhosts) {
      target_ = std::min(target_ + step(kRecentGhosts, kFrequentGhosts, cost),
                         static_cast<double>(capacity_));
    } else if (came_from_ == kFrequentGhosts) {
      target_ = std::max(target_ - step(kFrequentGhosts, kRecentGhosts, cost), 0.0);
    }
    forget(key);
  }

  void insert(KeyId key, Cost cost) {
    lists_.push_back(key, cost, came_from_ == Lists::kNone ? kRecent : kFrequent);
    came_from_ = Lists::kNone;
    trim_ghosts();
  }

  void hit(KeyId key) { lists_.move_to_back(key, kFrequent); }
  void erase(KeyId key) { lists_.remove(key); }
  void resize(KeyId key, Cost cost) { lists_.resize(key, cost); }

  void forget(KeyId key) {
    if (lists_.list_of(key) != Lists::kNone) {
      lists_.remove(key);
    }
  }

  // The paper's REPLACE.
  KeyId victim() {
    const auto recent = static_cast<double>(lists_.total(kRecent));
    const bool over_target = came_from_ == kFrequentGhosts ? recent >= target_ : recent > target_;
    const bool take_recent = lists_.empty(kFrequent) || (over_target && !lists_.empty(kRecent));
    const KeyId key = lists_.front(take_recent ? kRecent : kFrequent);
    lists_.move_to_back(key, take_recent ? kRecentGhosts : kFrequentGhosts);
    return key;
  }

 private:
  using Lists = CostedLists<4>;
  enum : std::uint8_t { kRecent, kFrequent, kRecentGhosts, kFrequentGhosts };

  double step(unsigned found_in, unsigned other, Cost cost) const {
    const double ratio = static_cast<double>(lists_.total(other)) /
                         static_cast<double>(std::max<Cost>(lists_.total(found_in), 1));
    return std::max(ratio, 1.0) * static_cast<double>(cost);
  }

  // T1 and B1 together fit the capacity, and all four lists twice that.
  void trim_ghosts() {
    const auto once = [&] { return lists_.total(kRecent) + lists_.total(kRecentGhosts); };
    while (once() > capacity_) {
      lists_.pop_front(kRecentGhosts);
    }
    while (once() + lists_.total(kFrequent) + lists_.total(kFrequentGhosts) > 2 * capacity_) {
      lists_.pop_front(kFrequentGhosts);
    }
  }

  Cost capacity_;
  double target_ = 0;
  unsigned came_from_ = Lists::kNone;  // The ghost list of the key that is being inserted.
  Lists lists_;
};

}  // namespace lakesim
