#include "policies/expiry_queue.h"

#include <functional>

namespace lakesim {

void ExpiryQueue::add(KeyId key, Duration ttl, Time now) {
  timers_.grow_to(std::size_t{key} + 1);
  const Time at = now + ttl;
  const std::uint8_t lane = lane_for(ttl);
  timers_[key] = {at.count(), lane == kHeap};
  none_before_ = std::min(none_before_, at);
  if (lane == kHeap) {
    add_to_heap({at, key});
  } else {
    timers_.push_back(key, lane);
  }
}

std::optional<ExpiryQueue::Expiry> ExpiryQueue::due(Time now) {
  while (!heap_.empty() && is_cancelled(heap_.front())) {
    std::ranges::pop_heap(heap_, std::greater{});
    heap_.pop_back();
  }
  Expiry soonest = heap_.empty() ? Expiry{Time::max(), 0} : heap_.front();
  for (unsigned lane = 0; lane < lanes_used_; ++lane) {
    if (const KeyId key = timers_.front(lane);
        !timers_.empty(lane) && timers_[key].at() < soonest.at) {
      soonest = {timers_[key].at(), key};
    }
  }
  none_before_ = soonest.at;
  return soonest.at <= now ? std::optional(soonest) : std::nullopt;
}

std::uint8_t ExpiryQueue::lane_for(Duration ttl) {
  for (std::uint8_t lane = 0; lane < lanes_used_; ++lane) {
    if (lane_ttls_[lane] == ttl) {
      return lane;
    }
  }
  if (lanes_used_ == kLanes) {
    return kHeap;
  }
  lane_ttls_[lanes_used_] = ttl;
  return lanes_used_++;
}

void ExpiryQueue::add_to_heap(const Expiry& expiry) {
  constexpr std::size_t kSlack = 64;
  heap_.push_back(expiry);
  std::ranges::push_heap(heap_, std::greater{});
  if (heap_.size() > 2 * ++live_in_heap_ + kSlack) {
    std::erase_if(heap_, [this](const Expiry& each) { return is_cancelled(each); });
    // A key that was queued twice for the same time has two records that both look live. Sorting
    // makes them adjacent so that one can be dropped, and a sorted array is a valid heap.
    std::ranges::sort(heap_);
    heap_.erase(std::ranges::unique(heap_).begin(), heap_.end());
  }
}

bool ExpiryQueue::is_cancelled(const Expiry& expiry) const {
  const Timer& timer = timers_[expiry.key];
  return !timer.is_in_heap || timer.at() != expiry.at;
}

}  // namespace lakesim
