#include "sim/planning/plan.h"

#include <new>

namespace lakesim {
namespace {

// Frames up to this size are reused. A larger one is allocated each time, which is only slower.
constexpr std::size_t kFrameBytes = 512;

// The frames that this thread's plans have finished with, linked through their own memory.
struct SpareFrames {
  struct Frame {
    Frame* next;
  };

  SpareFrames() = default;
  SpareFrames(const SpareFrames&) = delete;
  SpareFrames& operator=(const SpareFrames&) = delete;
  ~SpareFrames() {
    while (first != nullptr) {
      ::operator delete(std::exchange(first, first->next));
    }
  }

  Frame* first = nullptr;
};

thread_local SpareFrames spare_frames;

}  // namespace

void* take_plan_frame(std::size_t bytes) {
  if (bytes > kFrameBytes) {
    return ::operator new(bytes);
  }
  SpareFrames::Frame*& first = spare_frames.first;
  return first != nullptr ? std::exchange(first, first->next) : ::operator new(kFrameBytes);
}

void give_back_plan_frame(void* frame, std::size_t bytes) noexcept {
  if (bytes > kFrameBytes) {
    ::operator delete(frame);
  } else {
    spare_frames.first = new (frame) SpareFrames::Frame{spare_frames.first};
  }
}

}  // namespace lakesim
