// Window TinyLFU (Einziger, Friedman and Manes, ACM Transactions on Storage, 2017), which Caffeine
// uses.
//
// New entries pass through an LRU window, at first 1% of the capacity. One that leaves the window
// is a candidate for the main area, and stays only if it has been used more often than the entry
// that it would displace. The main area is a segmented LRU: a hit moves an entry from probation to
// a protected part, at first 80% of the area.
//
// The window grows and shrinks at the expense of the protected part, by hill climbing on the hit
// rate (Einziger, Eytan, Friedman and Manes, Middleware 2018). The constants are Caffeine 3.2's.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "policies/costed_lists.h"
#include "policies/eviction/frequency_sketch.h"

namespace lakesim {

class WTinyLfu : public EvictionDefaults {
 public:
  static constexpr bool kInsertsFirst = true;

  explicit WTinyLfu(Cost capacity)
      : capacity_(capacity),
        window_share_(capacity - capacity * 99 / 100),
        protected_share_((capacity - window_share_) * 4 / 5),
        step_(-kFullStep * static_cast<double>(capacity)) {}

  void grow_to(std::size_t count) { lists_.grow_to(count); }
  void prefetch(KeyId key) const { lists_.prefetch(key); }
  KeyId likely_victim() const { return lists_.front(kWindow); }

  void insert(KeyId key, Cost cost) {
    add_to_sample(false);
    lists_.push_back(key, cost, kWindow);
    if (++entries_ > sketch_.entries()) {
      size_sketch();
    }
    sketch_.count(item(key));
    drain_window();
  }

  void hit(KeyId key) {
    add_to_sample(true);
    sketch_.count(item(key));
    if (lists_.list_of(key) == kProbation) {
      lists_.move_to_back(key, kProtected);
      drain_protected();
    } else {
      lists_.move_to_back(key);
    }
  }

  void erase(KeyId key) {
    lists_.remove(key);
    --entries_;
  }

  void resize(KeyId key, Cost cost) {
    lists_.resize(key, cost);
    drain_protected();
    drain_window();
  }

  // A count cannot be removed from a sketch, so a forgotten key is hashed to other counters.
  void forget(KeyId key) { lists_.set_mark(key, lists_.mark(key) + 1); }

  KeyId victim() {
    KeyId key = lists_.front(kProbation);
    if (key == candidate_ && !lists_.empty(kProtected)) {
      key = lists_.front(kProtected);
    }
    if (candidate_ != kNoCandidate &&
        sketch_.estimate(item(candidate_)) <= sketch_.estimate(item(key))) {
      key = candidate_;
      candidate_ = lists_.next(key);
    }
    erase(key);
    return key;
  }

 private:
  using Lists = CostedLists<3>;
  enum : std::uint8_t { kWindow, kProbation, kProtected };
  static constexpr KeyId kNoCandidate = Lists::end(kProbation);

  static constexpr std::int64_t kSampledUsesPerEntry = 10;
  static constexpr double kFullStep = 0.0625;  // Of the capacity.
  static constexpr double kStepDecay = 0.98;
  static constexpr double kChangeThatRestarts = 0.05;  // In the hit rate.

  std::uint64_t item(KeyId key) const { return std::uint64_t{lists_.mark(key)} << 32 | key; }

  // Counting starts when the cache is half full, which tells how many entries it will hold.
  void size_sketch() {
    const Cost used = lists_.total(kWindow) + lists_.total(kProbation) + lists_.total(kProtected);
    if (used > 0 && used >= capacity_ / 2) {
      const double fullness = static_cast<double>(used) / static_cast<double>(capacity_);
      sketch_.size_for(
          std::max<std::int64_t>(entries_, std::llround(static_cast<double>(entries_) / fullness)));
    }
  }

  void add_to_sample(bool is_hit) {
    if (sketch_.entries() == 0) {
      return;
    }
    if (sampled_uses_ >= kSampledUsesPerEntry * sketch_.entries()) {
      climb();
    }
    ++sampled_uses_;
    sampled_hits_ += is_hit ? 1 : 0;
  }

  // The window keeps moving the same way until the hit rate falls, and then turns round. The steps
  // shrink so that it settles, unless a large change shows that the workload is new.
  [[gnu::noinline]] void climb() {
    const double hit_rate = static_cast<double>(sampled_hits_) / static_cast<double>(sampled_uses_);
    const double change = hit_rate - last_hit_rate_;
    last_hit_rate_ = hit_rate;
    sampled_uses_ = sampled_hits_ = 0;

    step_ = change < 0 ? -step_ : step_;
    resize_window(static_cast<Cost>(step_));
    step_ = std::abs(change) < kChangeThatRestarts
                ? step_ * kStepDecay
                : std::copysign(kFullStep * static_cast<double>(capacity_), step_);
  }

  void resize_window(Cost growth) {
    growth = std::clamp(growth, 1 - window_share_, protected_share_);
    window_share_ += growth;
    protected_share_ -= growth;
    drain_protected();
    drain_window();
    // A window that grows takes over the entries that the main area would have evicted next.
    while (growth > 0 && !lists_.empty(kProbation) &&
           lists_.cost_of(lists_.front(kProbation)) <= growth) {
      growth -= lists_.cost_of(lists_.front(kProbation));
      lists_.move_to_back(lists_.front(kProbation), kWindow);
    }
  }

  void drain_window() {
    candidate_ = lists_.total(kWindow) > window_share_ ? lists_.front(kWindow) : kNoCandidate;
    lists_.spill(kWindow, window_share_, kProbation);
  }

  void drain_protected() { lists_.spill(kProtected, protected_share_, kProbation); }

  Cost capacity_;
  Cost window_share_;
  Cost protected_share_;
  std::int64_t entries_ = 0;

  double step_;  // The next change to the window's size, if the hit rate has not fallen.
  double last_hit_rate_ = 0;
  std::int64_t sampled_uses_ = 0;
  std::int64_t sampled_hits_ = 0;

  // The first of the entries that have just left the window; they run from here to the back of
  // probation. `insert` and `resize` set it, and a victim is only asked for straight after one of
  // those. The window and the protected part are then within their shares, so probation cannot be
  // empty while the cache is too full.
  KeyId candidate_ = kNoCandidate;

  Lists lists_;  // A key's mark counts the times that it was forgotten.
  FrequencySketch sketch_;
};

}  // namespace lakesim
