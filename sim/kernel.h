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
  bool idle() const { return !has_soonest_ && due_.empty(); }

  // Both require that it is not idle.
  Time next_time() const { return next().at; }
  bool has_due_by(Time at, Phase phase) const {
    const Due& due = next();
    return due.at < at ||
           (due.at == at && due.order >> kPhaseShift <= static_cast<std::uint64_t>(phase));
  }

  // Calls `(owner->*Method)(argument)` at a time that is not past. One that is never is dropped.
  template <auto Method, class Owner>
  void schedule(Time at, Phase phase, Owner* owner, std::uint64_t argument = 0) {
    if (at >= kNever) {
      return;
    }
    add({at, std::uint64_t{static_cast<std::uint8_t>(phase)} << kPhaseShift | ++scheduled_,
         [](void* self, std::uint64_t value) { (static_cast<Owner*>(self)->*Method)(value); },
         owner, argument});
  }

  void run_next() {
    if (!std::exchange(has_soonest_, false)) {
      std::pop_heap(due_.begin(), due_.end(), std::greater<>());
      soonest_ = due_.back();
      due_.pop_back();
    }
    now_ = soonest_.at;
    soonest_.call(soonest_.owner, soonest_.argument);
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

  const Due& next() const { return has_soonest_ ? soonest_ : due_.front(); }

  void add(const Due& due) {
    if (!idle() && due > next()) {
      push(due);
      return;
    }
    if (std::exchange(has_soonest_, true)) {
      push(soonest_);
    }
    soonest_ = due;
  }

  void push(const Due& due) {
    due_.push_back(due);
    std::push_heap(due_.begin(), due_.end(), std::greater<>());
  }

  Time now_{};
  std::uint64_t scheduled_ = 0;
  std::vector<Due> due_;  // A binary heap.

  // What is scheduled is usually due before all else, so one such call is kept out of the heap.
  Due soonest_{};
  bool has_soonest_ = false;
};

}  // namespace lakesim
