// Doubly linked lists of keys, threaded through one array that is indexed by key. A key is in at
// most one of the lists. Eviction policies and the expiry queue all keep their order in these.
#pragma once

#include <cstddef>

#include "base/big_vector.h"
#include "policies/cache.h"

namespace lakesim {

struct NoData {};

// Each key has a `Data` beside its links, which it keeps whether or not it is in a list. A list
// runs from its oldest key, at the front, to its newest, at the back.
template <class Data = NoData, unsigned Lists = 1>
class KeyLists {
 public:
  KeyLists() : nodes_(Lists) {
    for (unsigned list = 0; list < Lists; ++list) {
      node(end(list)) = {end(list), end(list)};
    }
  }

  void grow_to(std::size_t count) {
    if (count > size()) {
      nodes_.resize(count + Lists);
    }
  }
  std::size_t size() const { return nodes_.size() - Lists; }

  Data& operator[](KeyId key) { return node(key).data; }
  const Data& operator[](KeyId key) const { return node(key).data; }

  // Each list is circular, with a sentinel node between its back and its front, so that no
  // operation needs a special case for the ends. `end` is the sentinel's id.
  static constexpr KeyId end(unsigned list = 0) { return list - Lists; }
  KeyId next(KeyId key) const { return node(key).next; }
  KeyId previous(KeyId key) const { return node(key).previous; }
  KeyId front(unsigned list = 0) const { return next(end(list)); }
  KeyId back(unsigned list = 0) const { return previous(end(list)); }
  bool empty(unsigned list = 0) const { return front(list) == end(list); }

  // Requires that `key` is in no list.
  void insert_after(KeyId place, KeyId key) { link(place, key, next(place)); }
  void push_back(KeyId key, unsigned list = 0) { link(back(list), key, end(list)); }

  // These require that `key` is in a list.
  void remove(KeyId key) {
    const KeyId before = previous(key);
    const KeyId after = next(key);
    node(before).next = after;
    node(after).previous = before;
  }
  void move_to_back(KeyId key, unsigned list = 0) {
    remove(key);
    push_back(key, list);
  }

  // Requires that the list is not empty.
  KeyId pop_front(unsigned list = 0) {
    const KeyId key = front(list);
    remove(key);
    return key;
  }

  void prefetch(KeyId key) const { prefetch_item(node(key)); }

 private:
  struct Node {
    KeyId previous = 0;
    KeyId next = 0;
    [[no_unique_address]] Data data{};
  };

  // Sentinel ids wrap around to the first `Lists` positions of the array.
  Node& node(KeyId key) { return nodes_[static_cast<KeyId>(key + Lists)]; }
  const Node& node(KeyId key) const { return nodes_[static_cast<KeyId>(key + Lists)]; }

  void link(KeyId before, KeyId key, KeyId after) {
    node(key).previous = before;
    node(key).next = after;
    node(before).next = key;
    node(after).previous = key;
  }

  BigVector<Node> nodes_;
};

}  // namespace lakesim
