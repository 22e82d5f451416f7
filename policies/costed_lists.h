// Key lists that also track which list each key is in and the total cost of each list. They serve
// policies that divide the capacity among several queues.
#pragma once

#include <array>
#include <cstdint>

#include "policies/eviction.h"
#include "policies/key_lists.h"

namespace lakesim {

template <unsigned Lists>
class CostedLists {
 public:
  static constexpr unsigned kNone = Lists;

  void grow_to(std::size_t count) { lists_.grow_to(count); }
  void prefetch(KeyId key) const { lists_.prefetch(key); }

  unsigned list_of(KeyId key) const { return lists_[key].list; }
  Cost cost_of(KeyId key) const { return lists_[key].cost; }
  Cost total(unsigned list) const { return totals_[list]; }
  bool empty(unsigned list) const { return lists_.empty(list); }
  KeyId front(unsigned list) const { return lists_.front(list); }
  KeyId next(KeyId key) const { return lists_.next(key); }
  static constexpr KeyId end(unsigned list) { return KeyLists<Member, Lists>::end(list); }

  // A byte for the policy's own use, which a key keeps when it leaves the lists.
  std::uint8_t mark(KeyId key) const { return lists_[key].mark; }
  void set_mark(KeyId key, std::uint8_t mark) { lists_[key].mark = mark; }

  // Requires that the key is in no list.
  void push_back(KeyId key, Cost cost, unsigned list) {
    lists_[key].cost = cost;
    lists_[key].list = list;
    totals_[list] += cost;
    lists_.push_back(key, list);
  }

  // The rest require that the key is in a list, or that the list is not empty.
  void remove(KeyId key) {
    totals_[list_of(key)] -= cost_of(key);
    lists_[key].list = kNone;
    lists_.remove(key);
  }
  void move_to_back(KeyId key) { lists_.move_to_back(key, list_of(key)); }
  void move_to_back(KeyId key, unsigned list) {
    remove(key);
    push_back(key, cost_of(key), list);
  }
  KeyId pop_front(unsigned list) {
    const KeyId key = front(list);
    remove(key);
    return key;
  }
  // Moves the oldest keys of `list` to the back of `to`, until `list` costs no more than `limit`.
  void spill(unsigned list, Cost limit, unsigned to) {
    while (total(list) > limit) {
      move_to_back(front(list), to);
    }
  }
  void resize(KeyId key, Cost cost) {
    totals_[list_of(key)] += cost - cost_of(key);
    lists_[key].cost = cost;
  }

 private:
  // With its two links, a key takes 16 bytes. 52 bits hold any cost, because a cost is at most the
  // capacity, which is at most kLargest.
  struct Member {
    std::uint64_t mark : 8 = 0;
    std::uint64_t list : 4 = kNone;
    std::uint64_t cost : 52 = 0;
  };
  static_assert(Lists < 16 && kLargest.count < (Cost{1} << 52));

  KeyLists<Member, Lists> lists_;
  std::array<Cost, Lists> totals_{};
};

}  // namespace lakesim
