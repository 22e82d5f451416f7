// CLOCK, or second chance (Corbató, "A Paging Experiment with the Multics System", 1968).
//
// A hit sets an entry's one bit, which is clear on insertion. The hand goes round from the oldest
// entry, clearing bits, and evicts the first entry whose bit is clear. Here the hand is the front
// of a queue, and an entry that it passes goes to the back.
#pragma once

#include "policies/eviction.h"
#include "policies/key_lists.h"

namespace lakesim {

class Clock : public EvictionDefaults {
 public:
  void grow_to(std::size_t count) { referenced_.grow_to(count); }
  void prefetch(KeyId key) const { referenced_.prefetch(key); }
  KeyId likely_victim() const { return referenced_.front(); }

  void insert(KeyId key, Cost /*cost*/) {
    referenced_[key] = false;
    referenced_.push_back(key);
  }
  void hit(KeyId key) { referenced_[key] = true; }
  void erase(KeyId key) { referenced_.remove(key); }

  KeyId victim() {
    for (KeyId key = referenced_.front(); referenced_[key]; key = referenced_.front()) {
      referenced_[key] = false;
      referenced_.move_to_back(key);
    }
    return referenced_.pop_front();
  }

 private:
  KeyLists<bool> referenced_;
};

}  // namespace lakesim
