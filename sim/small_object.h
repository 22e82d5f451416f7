// A fast allocator for the millions of small objects that a run makes, such as versions and plans.
//
// Objects are cut one after another from large blocks, with no header, so those that are made
// together lie together in memory. A freed object's place goes to the next object of its size.
// Each thread has its own blocks, and returns them to the system once it has no objects left. So
// an object must be freed by the thread that made it, which holds for everything in a run.
#pragma once

#include <cstddef>

namespace lakesim {

// The memory is aligned to 16 bytes if `bytes` is a multiple of 16, and otherwise to 8.
void* allocate_small(std::size_t bytes);
void free_small(void* memory, std::size_t bytes) noexcept;

// A class that derives from this is allocated in that way.
struct SmallObject {
  static void* operator new(std::size_t bytes) { return allocate_small(bytes); }
  static void operator delete(void* memory, std::size_t bytes) { free_small(memory, bytes); }
};

}  // namespace lakesim
