// S3-FIFO (Yang, Zhang, Qiu, Yue and Rashmi, SOSP 2023).
//
// New entries pass through a small queue, a tenth of the capacity. Those that get two hits there
// move to the main queue; the rest are evicted and remembered as ghosts, and go straight to the
// main queue if they come back. The main queue gives an entry one more round for each hit, up to
// three.
#pragma once

#include <algorithm>

#include "policies/costed_lists.h"

namespace lakesim {

class S3Fifo : public EvictionDefaults {
 public:
  explicit S3Fifo(Cost capacity)
      : small_share_(std::max<Cost>(capacity / 10, 1)),
        main_share_(capacity - small_share_),
        ghost_share_(capacity * 9 / 10) {}

  void grow_to(std::size_t count) { queues_.grow_to(count); }
  void prefetch(KeyId key) const { queues_.prefetch(key); }
  KeyId likely_victim() const { return queues_.front(kSmall); }

  void announce(KeyId key, Cost /*cost*/) {
    was_ghost_ = queues_.list_of(key) == kGhosts;
    forget(key);
  }

  void insert(KeyId key, Cost cost) {
    // Until the first eviction, entries that do not fit the small queue go to the main one.
    const bool spills = !has_evicted_ && queues_.total(kSmall) >= small_share_;
    queues_.push_back(key, cost, was_ghost_ || spills ? kMain : kSmall);
    queues_.set_mark(key, 0);
  }

  void hit(KeyId key) { queues_.set_mark(key, std::min(queues_.mark(key) + 1, kMostHits)); }
  void erase(KeyId key) { queues_.remove(key); }
  void resize(KeyId key, Cost cost) { queues_.resize(key, cost); }

  void forget(KeyId key) {
    if (queues_.list_of(key) == kGhosts) {
      queues_.remove(key);
    }
  }

  KeyId victim() {
    has_evicted_ = true;
    if (queues_.total(kMain) <= main_share_) {
      while (!queues_.empty(kSmall)) {
        const KeyId key = queues_.front(kSmall);
        if (queues_.mark(key) < kHitsToPromote) {
          make_ghost(key);
          return key;
        }
        queues_.set_mark(key, 0);
        queues_.move_to_back(key, kMain);
      }
    }
    for (KeyId key = queues_.front(kMain); queues_.mark(key) > 0; key = queues_.front(kMain)) {
      queues_.set_mark(key, queues_.mark(key) - 1);
      queues_.move_to_back(key);
    }
    return queues_.pop_front(kMain);
  }

 private:
  enum : std::uint8_t { kSmall, kMain, kGhosts };
  static constexpr int kHitsToPromote = 2;
  static constexpr int kMostHits = 3;

  void make_ghost(KeyId key) {
    queues_.move_to_back(key, kGhosts);
    while (queues_.total(kGhosts) > ghost_share_) {
      queues_.pop_front(kGhosts);
    }
  }

  Cost small_share_;
  Cost main_share_;
  Cost ghost_share_;
  bool was_ghost_ = false;  // Of the key that is being inserted.
  bool has_evicted_ = false;
  CostedLists<3> queues_;  // A key's mark counts its hits.
};

}  // namespace lakesim
