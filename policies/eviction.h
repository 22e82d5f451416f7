// What an eviction policy is: a class that orders the entries of a cache and names the next to go.
// It sees keys and costs, never times or values. The cache does the counting, and asks for victims
// until it fits.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "policies/cache.h"

namespace lakesim {

// What an entry takes of the capacity: 1, or its weight if the capacity is in bytes.
using Cost = std::int64_t;

// The hooks that a policy may leave out. It derives from this, and hides those that it needs.
struct EvictionDefaults {
  // Whether a new entry is inserted before room is made for it, and so may be a victim itself.
  static constexpr bool kInsertsFirst = false;

  // Whether `foresee` is needed, which only a key trace can give.
  static constexpr bool kNeedsFuture = false;

  // False keeps an entry out that the capacity alone would allow.
  bool accepts(KeyId /*key*/, Cost /*cost*/) const { return true; }

  // Comes before the victims that make room for a new entry, and before its `insert`.
  void announce(KeyId /*key*/, Cost /*cost*/) {}

  // True asks for a victim although the cache as a whole fits.
  bool overflows() const { return false; }

  // An entry was replaced by one with this cost, which is no use of it.
  void resize(KeyId /*key*/, Cost /*cost*/) {}

  // Drops the history of a key that is not in the cache.
  void forget(KeyId /*key*/) {}

  // Comes before each request, with the position in the trace of that key's next one.
  void foresee(KeyId /*key*/, std::int64_t /*next_use*/) {}

  // For speed only: the key will soon be asked for; and a guess at the next victim, or any number.
  void prefetch(KeyId /*key*/) const {}
  KeyId likely_victim() const { return 0; }
};

template <class T>
concept Eviction = std::derived_from<T, EvictionDefaults> &&
                   (std::default_initializable<T> || std::constructible_from<T, Cost>) &&
                   requires(T policy, KeyId key, Cost cost, std::size_t count) {
                     policy.grow_to(count);     // Keys below `count` may come. It never shrinks.
                     policy.insert(key, cost);  // A new entry.
                     policy.hit(key);
                     policy.erase(key);  // It expired or was invalidated.
                     // Gives up an entry. There is at least one.
                     { policy.victim() } -> std::same_as<KeyId>;
                   };

}  // namespace lakesim
