// 2Q, in its full version (Johnson and Shasha, VLDB 1994).
//
// A new entry goes into a FIFO queue (the paper's A1in), where hits do not move it: uses that come
// close together say little about the future. A key that is evicted from there is remembered as a
// ghost (A1out). If it is asked for again while it is a ghost, it joins the main LRU list (Am).
#pragma once

#include <cstdint>

#include "policies/costed_lists.h"

namespace lakesim {

class TwoQueue : public EvictionDefaults {
 public:
  explicit TwoQueue(Cost capacity) : fifo_share_(capacity / 4), ghost_share_(capacity / 2) {}

  void grow_to(std::size_t count) { queues_.grow_to(count); }
  void prefetch(KeyId key) const { queues_.prefetch(key); }
  KeyId likely_victim() const { return queues_.front(kFifo); }

  void announce(KeyId key, Cost /*cost*/) {
    was_ghost_ = queues_.list_of(key) == kGhosts;
    forget(key);
  }

  void insert(KeyId key, Cost cost) { queues_.push_back(key, cost, was_ghost_ ? kMain : kFifo); }
  void erase(KeyId key) { queues_.remove(key); }
  void resize(KeyId key, Cost cost) { queues_.resize(key, cost); }

  void hit(KeyId key) {
    if (queues_.list_of(key) == kMain) {
      queues_.move_to_back(key);
    }
  }

  void forget(KeyId key) {
    if (queues_.list_of(key) == kGhosts) {
      queues_.remove(key);
    }
  }

  KeyId victim() {
    if (queues_.total(kFifo) <= fifo_share_ && !queues_.empty(kMain)) {
      return queues_.pop_front(kMain);
    }
    const KeyId key = queues_.front(kFifo);
    queues_.move_to_back(key, kGhosts);
    while (queues_.total(kGhosts) > ghost_share_) {
      queues_.pop_front(kGhosts);
    }
    return key;
  }

 private:
  enum : std::uint8_t { kFifo, kMain, kGhosts };

  Cost fifo_share_;
  Cost ghost_share_;
  bool was_ghost_ = false;  // Of the key that is being inserted.
  CostedLists<3> queues_;
};

}  // namespace lakesim
