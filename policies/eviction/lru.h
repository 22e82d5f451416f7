// Least recently used: evicts the entry that has gone longest without a hit.
#pragma once

#include "policies/eviction.h"
#include "policies/key_lists.h"

namespace lakesim {

class Lru : public EvictionDefaults {
 public:
  void grow_to(std::size_t count) { order_.grow_to(count); }
  void insert(KeyId key, Cost /*cost*/) { order_.push_back(key); }
  void hit(KeyId key) { order_.move_to_back(key); }
  void erase(KeyId key) { order_.remove(key); }
  KeyId victim() { return order_.pop_front(); }
  void prefetch(KeyId key) const { order_.prefetch(key); }
  KeyId likely_victim() const { return order_.next(order_.front()); }

 private:
  KeyLists<> order_;
};

}  // namespace lakesim
