// A vector for large arrays that are accessed at random, such as those indexed by key. From 2 MiB
// up it asks for huge pages, which avoid most TLB misses.
#pragma once

#include <cstddef>
#include <vector>

#include "base/prefetch.h"

namespace lakesim {

void* allocate_big(std::size_t bytes);
void free_big(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BigAllocator {
  using value_type = T;

  BigAllocator() = default;
  template <class Other>
  explicit BigAllocator(const BigAllocator<Other>& /*other*/) {}

  // NOLINTBEGIN(bugprone-sizeof-expression, bugprone-multi-level-*): T may be a pointer.
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_big(count * sizeof(T))); }
  void deallocate(T* items, std::size_t count) noexcept { free_big(items, count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression, bugprone-multi-level-*)
  bool operator==(const BigAllocator&) const = default;
};

template <class T>
using BigVector = std::vector<T, BigAllocator<T>>;

}  // namespace lakesim
