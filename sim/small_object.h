// A fast allocator for the millions of small objects that a run makes, such as versions and plans.
//
// Objects are cut one after another from large blocks, with no header, so those that are made
// together lie together in memory. A freed object's place goes to the next object of its size.
// Each thread has its own blocks, and returns them to the system once it has no objects left. So
// an object must be freed by the thread that made it, which holds for everything in a run.
#pragma once

#include <cstddef>
#include <vector>

namespace lakesim {

// The memory is aligned to 16 bytes if `bytes` is a multiple of 16, and otherwise to 8.
void* allocate_small(std::size_t bytes);
void free_small(void* memory, std::size_t bytes) noexcept;

// A class that derives from this is allocated in that way.
struct SmallObject {
  static void* operator new(std::size_t bytes) { return allocate_small(bytes); }
  static void operator delete(void* memory, std::size_t bytes) { free_small(memory, bytes); }
};

template <class T>
struct SmallAllocator {
  using value_type = T;

  SmallAllocator() = default;
  template <class Other>
  explicit SmallAllocator(const SmallAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_small(count * sizeof(T))); }
  void deallocate(T* items, std::size_t count) noexcept { free_small(items, count * sizeof(T)); }

  bool operator==(const SmallAllocator&) const = default;
};

// For the vectors inside such objects, which are mostly short.
template <class T>
using SmallVector = std::vector<T, SmallAllocator<T>>;

}  // namespace lakesim
