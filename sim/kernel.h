// The discrete-event kernel: a clock, and the calls that are due. It knows nothing of the model.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "base/units.h"

namespace lakesim {

// The order of what happens at equal times. Within a phase, what was scheduled first runs first.
enum class Phase : std::uint8_t { write, expiry, completion, arrival };

class Kernel {
 public:
  Time now() const { return now_; }
  bool idle() const { return due_.empty(); }

  // Both require that it is not idle.
  Time next_time() const { return due_.front().at; }
  bool has_due_by(Time at, Phase phase) const {
    const Due& next = due_.front();
    return next.at < at ||
           (next.at == at && next.order >> kPhaseShift <= static_cast<std::uint64_t>(phase));
  }

  // Calls `(owner->*Method)(argument)` at a time that is not past. One that is never is dropped.
  template <auto Method, class Owner>
  void schedule(Time at, Phase phase, Owner* owner, std::uint64_t argument = 0) {
    if (at >= kNever) {
      return;
    }
    due_.push_back(
        {at, std::uint64_t{static_cast<std::uint8_t>(phase)} << kPhaseShift | ++scheduled_,
         [](void* self, std::uint64_t value) { (static_cast<Owner*>(self)->*Method)(value); },
         owner, argument});
    std::push_heap(due_.begin(), due_.end(), std::greater<>());
  }

  void run_next() {
    std::pop_heap(due_.begin(), due_.end(), std::greater<>());
    const Due next = due_.back();
    due_.pop_back();
    now_ = next.at;
    next.call(next.owner, next.argument);
  }

  // For events from outside. Requires that nothing is due earlier.
  void advance_to(Time at) { now_ = at; }

 private:
  static constexpr int kPhaseShift = 60;

  struct Due {
    Time at;
    std::uint64_t order;
    void (*call)(void*, std::uint64_t);
    void* owner;
    std::uint64_t argument;

    bool operator>(const Due& other) const {
      return at != other.at ? at > other.at : order > other.order;
    }
  };

  Time now_{};
  std::uint64_t scheduled_ = 0;
  std::vector<Due> due_;  // A binary heap.
};

}  // namespace lakesim
