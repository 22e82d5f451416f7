// Hints that start to bring memory into the processor's cache. They never change a result.
#pragma once

#include <cstddef>

namespace lakesim {

// The item's first bytes.
inline void prefetch_item(const auto& item) {
  __builtin_prefetch(static_cast<const void*>(&item));
  asm volatile("");  // Otherwise GCC drops calls of a function that does nothing else.
}

// For what is read only once, and so should push nothing else out of the cache.
inline void prefetch_for_one_use(const void* address) { __builtin_prefetch(address, 0, 0); }

// All of an object, which may lie across several cache lines.
template <class T>
void prefetch_whole(const T& object) {
  constexpr std::size_t kCacheLine = 64;
  const auto* const bytes = reinterpret_cast<const std::byte*>(&object);
  for (std::size_t offset = 0; offset < sizeof(T); offset += kCacheLine) {
    prefetch_item(bytes[offset]);
  }
  prefetch_item(bytes[sizeof(T) - 1]);
}

}  // namespace lakesim
