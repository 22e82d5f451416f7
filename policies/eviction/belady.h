// Belady's MIN (IBM Systems Journal, 1966): evicts the entry whose next use is furthest off. Among
// policies that admit every key, none misses less on a capacity in entries with no expiry.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "policies/eviction.h"

namespace lakesim {

class Belady : public EvictionDefaults {
 public:
  static constexpr bool kNeedsFuture = true;

  void grow_to(std::size_t count) { keys_.resize(count); }
  void prefetch(KeyId key) const { __builtin_prefetch(&keys_[key]); }

  void foresee(KeyId key, std::int64_t next_use) { keys_[key].next_use = next_use; }

  void insert(KeyId key, Cost /*cost*/) {
    keys_[key].held = true;
    ++entries_;
    hit(key);
  }

  // The key's old record stays. Its time has come, so it lies below all that are current.
  void hit(KeyId key) {
    heap_.push_back({keys_[key].next_use, key});
    std::push_heap(heap_.begin(), heap_.end());
    if (heap_.size() > 4 * entries_ + kSlack) {
      drop_outdated();
    }
  }

  void erase(KeyId key) {
    keys_[key].held = false;
    --entries_;
  }

  KeyId victim() {
    for (;;) {
      const Use furthest = heap_.front();
      std::pop_heap(heap_.begin(), heap_.end());
      heap_.pop_back();
      if (is_current(furthest)) {
        erase(furthest.key);
        return furthest.key;
      }
    }
  }

 private:
  static constexpr std::size_t kSlack = 64;

  struct Key {
    std::int64_t next_use = 0;
    bool held = false;
  };

  struct Use {
    std::int64_t at;
    KeyId key;
    bool operator<(const Use& other) const { return at < other.at; }
  };

  bool is_current(const Use& use) const {
    return keys_[use.key].held && keys_[use.key].next_use == use.at;
  }

  void drop_outdated() {
    // Clearing `held` on the way keeps one record for each entry.
    std::erase_if(heap_, [this](const Use& use) {
      return !is_current(use) || !std::exchange(keys_[use.key].held, false);
    });
    for (const Use& use : heap_) {
      keys_[use.key].held = true;
    }
    std::make_heap(heap_.begin(), heap_.end());
  }

  std::vector<Key> keys_;
  std::vector<Use> heap_;
  std::size_t entries_ = 0;
};

}  // namespace lakesim
