#include "base/big_vector.h"

#include <sys/mman.h>

#include <new>

namespace lakesim {
namespace {

// From this size on, memory is mapped, so that what a vector outgrows goes back to the system.
constexpr std::size_t kLeastMappedBytes = std::size_t{256} << 10;

}  // namespace

void* allocate_big(std::size_t bytes) {
  if (bytes < kLeastMappedBytes) {
    return ::operator new(bytes);
  }
  void* const memory =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::bad_alloc();
  }
  madvise(memory, bytes, MADV_HUGEPAGE);  // This is only a hint, so a failure is harmless.
  return memory;
}

void free_big(void* memory, std::size_t bytes) noexcept {
  if (bytes < kLeastMappedBytes) {
    ::operator delete(memory);
  } else {
    munmap(memory, bytes);
  }
}

}  // namespace lakesim
