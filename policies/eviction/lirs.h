// LIRS, the low inter-reference recency set (Jiang and Zhang, SIGMETRICS 2002).
//
// Keys whose last two uses were close together are LIR, and have 99% of the capacity. The other
// entries are HIR, and pass through a queue that has the rest; only they are evicted. A stack
// orders keys by their last use, back to the oldest LIR key, and includes HIR keys that have been
// evicted. An HIR key that is used while it is on the stack has been reused sooner than the oldest
// LIR key can be, so the two change places.
//
// The paper lets the stack grow without limit. Here the evicted keys on it, called ghosts, add up
// to at most the capacity, and the oldest are dropped first.
//
// Invariant: every LIR key is on the stack, and the key at the bottom of the stack is LIR.
#pragma once

#include <algorithm>
#include <cstdint>

#include "policies/costed_lists.h"
#include "policies/key_lists.h"

namespace lakesim {

class Lirs : public EvictionDefaults {
 public:
  explicit Lirs(Cost capacity)
      : lir_share_(std::max<Cost>(capacity - std::max<Cost>(capacity / 100, 1), 0)),
        ghost_share_(capacity) {}

  void grow_to(std::size_t count) {
    sets_.grow_to(count);
    on_stack_.grow_to(count);
  }
  void prefetch(KeyId key) const {
    sets_.prefetch(key);
    on_stack_.prefetch(key);
  }
  KeyId likely_victim() const { return sets_.front(kHir); }

  void insert(KeyId key, Cost cost) {
    if (sets_.list_of(key) == kGhosts) {
      sets_.remove(key);
    }
    sets_.push_back(key, cost, kHir);
    hit(key);
  }

  void hit(KeyId key) {
    if (sets_.list_of(key) == kHir) {
      // While the LIR set has room, as in a cache that is still filling, any entry joins it.
      const Cost cost = sets_.cost_of(key);
      const Cost room = on_stack_[key] ? lir_share_ : lir_share_ - sets_.total(kLir);
      sets_.move_to_back(key, cost <= room ? kLir : kHir);
    }
    leave_stack(key);
    on_stack_[key] = true;
    on_stack_.push_back(key);
    rebalance();
  }

  void erase(KeyId key) {
    sets_.remove(key);
    leave_stack(key);
    prune_stack();
  }

  void resize(KeyId key, Cost cost) {
    sets_.resize(key, cost);
    rebalance();
  }

  void forget(KeyId key) {
    if (sets_.list_of(key) == kGhosts) {
      erase(key);
    }
  }

  KeyId victim() {
    if (sets_.empty(kHir)) {  // A heavy entry may need more room than the HIR entries had.
      demote_oldest_lir();
    }
    const KeyId key = sets_.front(kHir);
    if (!on_stack_[key]) {
      return sets_.pop_front(kHir);
    }
    sets_.move_to_back(key, kGhosts);
    while (sets_.total(kGhosts) > ghost_share_) {
      leave_stack(sets_.pop_front(kGhosts));
    }
    return key;
  }

 private:
  enum : std::uint8_t { kLir, kHir, kGhosts };  // Ghosts are the paper's non-resident HIR keys.

  void leave_stack(KeyId key) {
    if (on_stack_[key]) {
      on_stack_[key] = false;
      on_stack_.remove(key);
    }
  }

  void prune_stack() {
    while (!on_stack_.empty() && sets_.list_of(on_stack_.front()) != kLir) {
      const KeyId key = on_stack_.front();
      leave_stack(key);
      if (sets_.list_of(key) == kGhosts) {
        sets_.remove(key);
      }
    }
  }

  void demote_oldest_lir() {
    sets_.move_to_back(on_stack_.front(), kHir);
    prune_stack();
  }

  void rebalance() {
    prune_stack();
    while (sets_.total(kLir) > lir_share_) {
      demote_oldest_lir();
    }
  }

  Cost lir_share_;
  Cost ghost_share_;
  CostedLists<3> sets_;      // The order of the HIR list is the paper's queue Q.
  KeyLists<bool> on_stack_;  // The paper's stack S, with its bottom at the front.
};

}  // namespace lakesim
