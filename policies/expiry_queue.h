// The entries of a cache that are due to expire, soonest first.
//
// Entries with the same TTL expire in the order in which they were added. So each of the first few
// distinct TTLs gets a lane: a FIFO list with constant-time operations. Entries with any other TTL,
// such as those that jitter produces, go into a heap.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "policies/key_lists.h"

namespace lakesim {

class ExpiryQueue {
 public:
  struct Expiry {
    Time at;
    KeyId key;
    auto operator<=>(const Expiry&) const = default;
  };

  // Requires that the key is not queued, and that `now` never goes back.
  void add(KeyId key, Duration ttl, Time now);

  // Requires that the key is queued.
  void cancel(KeyId key) {
    if (timers_[key].is_in_heap) {
      timers_[key].is_in_heap = false;
      --live_in_heap_;
    } else {
      timers_.remove(key);
    }
  }

  // False means that nothing has expired.
  bool may_be_due(Time now) const { return now >= none_before_; }

  // The soonest expiry, if it is at or before `now`. It stays queued until it is cancelled.
  std::optional<Expiry> due(Time now);

  // The number of records in the heap, including cancelled ones. It is at most a constant multiple
  // of the number of keys.
  std::size_t heap_size() const { return heap_.size(); }

 private:
  static constexpr std::uint8_t kLanes = 6;
  static constexpr std::uint8_t kHeap = kLanes;

  // One word, so that a timer and its links take a quarter of a cache line.
  struct Timer {
    Time at() const { return Time(ticks); }

    Time::rep ticks : 63 = 0;
    bool is_in_heap : 1 = false;
  };

  std::uint8_t lane_for(Duration ttl);
  void add_to_heap(const Expiry& expiry);
  bool is_cancelled(const Expiry& expiry) const;

  KeyLists<Timer, kLanes> timers_;
  std::array<Duration, kLanes> lane_ttls_{};
  std::uint8_t lanes_used_ = 0;
  // A cancelled record stays until it reaches the top, or until cancelled records are the majority.
  std::vector<Expiry> heap_;
  std::size_t live_in_heap_ = 0;
  Time none_before_ = Time::max();
};

}  // namespace lakesim
