#include "sim/small_object.h"

#include <absl/base/config.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "base/big_vector.h"

namespace lakesim {
namespace {

// Larger objects go to the usual allocator. AddressSanitizer can only check those that do.
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
constexpr std::size_t kLargestSmallObject = 0;
#else
constexpr std::size_t kLargestSmallObject = 512;
#endif

constexpr std::size_t kWordBytes = 8;

// Blocks double in size, so that a short run stays small and a long one gets huge pages.
constexpr std::size_t kFirstBlockBytes = std::size_t{64} << 10;
constexpr std::size_t kLargestBlockBytes = std::size_t{8} << 20;

class SmallObjectHeap {
 public:
  void* allocate(std::size_t bytes) {
    const std::size_t words = words_in(bytes);
    FreePlace*& first = free_places_[words];
    void* const memory = first != nullptr ? std::exchange(first, first->next) : cut(words);
    ++objects_;
    return memory;
  }

  void free(void* memory, std::size_t bytes) noexcept {
    FreePlace*& first = free_places_[words_in(bytes)];
    first = new (memory) FreePlace{first};
    if (--objects_ == 0) {
      free_blocks();
    }
  }

 private:
  struct FreePlace {
    FreePlace* next;
  };

  // The first bytes of each block.
  struct Block {
    Block* previous;
    std::size_t bytes;
  };

  static std::size_t words_in(std::size_t bytes) { return (bytes + kWordBytes - 1) / kWordBytes; }

  void* cut(std::size_t words) {
    const std::size_t bytes = words * kWordBytes;
    used_ += words % 2 == 0 ? used_ % (2 * kWordBytes) : 0;
    if (block_ == nullptr || used_ + bytes > block_->bytes) {
      const std::size_t size =
          block_ == nullptr ? kFirstBlockBytes : std::min(2 * block_->bytes, kLargestBlockBytes);
      block_ = new (allocate_big(size)) Block{block_, size};
      used_ = sizeof(Block);
    }
    return reinterpret_cast<std::byte*>(block_) + std::exchange(used_, used_ + bytes);
  }

  void free_blocks() noexcept {
    while (block_ != nullptr) {
      Block* const newest = std::exchange(block_, block_->previous);
      free_big(newest, newest->bytes);
    }
    free_places_ = {};
  }

  std::array<FreePlace*, kLargestSmallObject / kWordBytes + 1> free_places_{};  // By size in words.
  Block* block_ = nullptr;  // The newest, of which `used_` bytes have been cut.
  std::size_t used_ = 0;
  std::size_t objects_ = 0;
};

constinit thread_local SmallObjectHeap small_object_heap;

}  // namespace

void* allocate_small(std::size_t bytes) {
  return bytes > kLargestSmallObject ? ::operator new(bytes) : small_object_heap.allocate(bytes);
}

void free_small(void* memory, std::size_t bytes) noexcept {
  if (bytes > kLargestSmallObject) {
    ::operator delete(memory);
  } else {
    small_object_heap.free(memory, bytes);
  }
}

}  // namespace lakesim
