// Random replacement: every entry is equally likely to be evicted, whatever its size or its hits.
// The draws come from a fixed seed, so a run can be repeated exactly.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/big_vector.h"
#include "base/random.h"
#include "policies/eviction.h"

namespace lakesim {

class RandomEviction : public EvictionDefaults {
 public:
  void grow_to(std::size_t count) { positions_.resize(std::max(count, positions_.size())); }
  void prefetch(KeyId key) const { prefetch_item(positions_[key]); }

  void insert(KeyId key, Cost /*cost*/) {
    positions_[key] = held_.size();
    held_.push_back(key);
  }

  void hit(KeyId /*key*/) {}

  void erase(KeyId key) {
    positions_[held_.back()] = positions_[key];
    held_[positions_[key]] = held_.back();
    held_.pop_back();
  }

  KeyId victim() {
    const KeyId key = held_[random_.below(held_.size())];
    erase(key);
    return key;
  }

 private:
  std::vector<KeyId> held_;
  BigVector<std::uint32_t> positions_;  // Of each key in `held_`.
  Random random_{RandomKey{}.with("eviction")};
};

}  // namespace lakesim
