// Window TinyLFU (Einziger, Friedman and Manes, ACM Transactions on Storage, 2017), which Caffeine
// uses. The window keeps its size, as in the paper.
//
// New entries pass through an LRU window, 1% of the capacity. One that leaves the window is a
// candidate for the main area, and stays only if it has been used more often than the entry that it
// would displace. The main area is a segmented LRU: a hit moves an entry from probation to a
// protected part, 80% of the area.
#pragma once

#include "policies/costed_lists.h"
#include "policies/eviction/frequency_sketch.h"

namespace lakesim {

class WTinyLfu : public EvictionDefaults {
 public:
  static constexpr bool kInsertsFirst = true;

  explicit WTinyLfu(Cost capacity)
      : capacity_(capacity),
        window_share_(capacity - capacity * 99 / 100),
        protected_share_((capacity - window_share_) * 4 / 5) {}

  void grow_to(std::size_t count) { lists_.grow_to(count); }
  void prefetch(KeyId key) const { lists_.prefetch(key); }
  KeyId likely_victim() const { return lists_.front(kWindow); }

  void insert(KeyId key, Cost cost) {
    lists_.push_back(key, cost, kWindow);
    if (++entries_ > sketch_.entries()) {
      size_sketch();
    }
    sketch_.count(item(key));
    drain_window();
  }

  void hit(KeyId key) {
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

  // Counts cannot be taken out of a sketch, so the key gets other counters.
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

  void drain_window() {
    candidate_ = lists_.total(kWindow) > window_share_ ? lists_.front(kWindow) : kNoCandidate;
    while (lists_.total(kWindow) > window_share_) {
      lists_.move_to_back(lists_.front(kWindow), kProbation);
    }
  }

  void drain_protected() {
    while (lists_.total(kProtected) > protected_share_) {
      lists_.move_to_back(lists_.front(kProtected), kProbation);
    }
  }

  Cost capacity_;
  Cost window_share_;
  Cost protected_share_;
  std::int64_t entries_ = 0;

  // The entries from here to the back of probation have just left the window. Victims are asked for
  // only straight after `insert` or `resize`, which set it. As the window and the protected part
  // are then within their shares, probation has an entry whenever the cache is too full.
  KeyId candidate_ = kNoCandidate;

  Lists lists_;  // A key's mark counts the times that it was forgotten.
  FrequencySketch sketch_;
};

}  // namespace lakesim
