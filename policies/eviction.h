// The interface of an eviction policy: a class that orders the entries of a cache and chooses the
// next victim. It sees keys and costs, never times or values. The cache tracks how full it is, and
// asks for victims until its entries fit.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "policies/cache.h"

namespace lakesim {

// How much of the capacity an entry uses: 1, or its weight if the capacity is in bytes.
using Cost = std::int64_t;

// Defaults for the optional hooks. A policy derives from this and redefines the hooks that it
// needs.
struct EvictionDefaults {
  // Whether a new entry is inserted before room is made for it, and so may be a victim itself.
  static constexpr bool kInsertsFirst = false;

  // Whether the policy needs `foresee`. Only a key trace knows the future.
  static constexpr bool kNeedsFuture = false;

  // Returning false refuses an entry even though it would fit.
  bool accepts(KeyId /*key*/, Cost /*cost*/) const { return true; }

  // Called for a new entry before any victim is evicted for it, and before its `insert`.
  void announce(KeyId /*key*/, Cost /*cost*/) {}

  // Returning true forces an eviction even though the cache as a whole is not over its capacity.
  bool overflows() const { return false; }

  // A refresh replaced the entry with one of this cost. It must not count as a hit.
  void resize(KeyId /*key*/, Cost /*cost*/) {}

  // Drops the history of a key that is not in the cache.
  void forget(KeyId /*key*/) {}

  // Called before each request, with the position in the trace of the next request for that key.
  void foresee(KeyId /*key*/, std::int64_t /*next_use*/) {}

  // These two only affect speed. `prefetch` says that the key will soon be looked up.
  // `likely_victim` guesses one of the next victims so that it can be prefetched, and may return
  // any number.
  void prefetch(KeyId /*key*/) const {}
  KeyId likely_victim() const { return 0; }
};

// A policy is constructed from the capacity if it has such a constructor, and otherwise from
// nothing.
template <class T>
concept Eviction = std::derived_from<T, EvictionDefaults> && std::move_constructible<T> &&
                   requires(T policy, KeyId key, Cost cost, std::size_t count) {
                     policy.grow_to(count);     // Keys below `count` may come. It never shrinks.
                     policy.insert(key, cost);  // A new entry.
                     policy.hit(key);
                     policy.erase(key);  // It expired or was invalidated.
                     // Removes an entry and returns its key. The cache is not empty.
                     { policy.victim() } -> std::same_as<KeyId>;
                   };

}  // namespace lakesim
