// Simulates many LRU caches exactly, for little more than the cost of one. With capacities in
// entries and no expiry, a smaller LRU cache always holds the most recent entries of a larger one
// (Mattson, Gecsei, Slutz and Traiger, 1970). So one list serves them all. Each cache points to its
// oldest entry, and each key records the smallest cache that holds it (Kim, Hill and Wood, 1991). A
// request takes one step for each cache that it misses.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

#include "policies/cache.h"
#include "policies/key_lists.h"

namespace lakesim {

class LruStack {
 public:
  // Requires capacities that are positive and rise strictly.
  explicit LruStack(std::span<const std::int64_t> capacities);

  void grow_to(std::size_t count) { stack_.grow_to(count); }

  // Adds to each capacity's usage what Cache::serve would.
  void serve(const Requests& requests, std::span<Usage> usages);

 private:
  static constexpr std::uint32_t kNeverSeen = ~std::uint32_t{0};

  struct Entry {
    Bytes weight;
    std::uint32_t misses = kNeverSeen;  // How many of the caches, from the smallest, lack it.

    // An entry keeps the weight that it was stored with. So a key whose size varies may have a
    // different weight in each cache, and those weights are then kept in `weights_`.
    bool weights_differ = false;
  };

  struct Level {
    std::int64_t room = 0;
    KeyId oldest = 0;  // If it holds anything.
  };

  Bytes weight_in(std::size_t level, KeyId key) const;
  void reweigh(KeyId key, std::size_t misses, Bytes size);

  KeyLists<Entry> stack_;  // What the largest cache holds, oldest first.
  std::vector<Level> levels_;
  absl::flat_hash_map<KeyId, std::vector<Bytes>> weights_;
};

}  // namespace lakesim
