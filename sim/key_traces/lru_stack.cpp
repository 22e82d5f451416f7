#include "sim/key_traces/lru_stack.h"

#include <algorithm>

namespace lakesim {

LruStack::LruStack(std::span<const std::int64_t> capacities) {
  for (const std::int64_t capacity : capacities) {
    levels_.push_back({.room = capacity});
  }
}

inline Bytes LruStack::weight_in(std::size_t level, KeyId key) const {
  return stack_[key].weights_differ ? weights_.at(key)[level] : stack_[key].weight;
}

void LruStack::serve(const Requests& requests, std::span<Usage> usages) {
  constexpr std::size_t kLookAhead = 16;
  const std::span<const KeyId> keys = requests.keys;
  const std::size_t caches = levels_.size();
  std::vector<std::int64_t> by_misses(caches + 1);
  std::vector<double> bytes_by_misses(caches + 1);
  std::int64_t cold = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    stack_.prefetch(keys[std::min(i + kLookAhead, keys.size() - 1)]);
    const KeyId key = keys[i];
    const std::size_t misses = std::min<std::size_t>(stack_[key].misses, caches);
    cold += stack_[key].misses == kNeverSeen ? 1 : 0;
    ++by_misses[misses];
    if (misses == caches) {
      if (stack_.empty()) {
        for (Level& level : levels_) {
          level.oldest = key;
        }
      }
      stack_.push_back(key);
    } else if (key != stack_.back()) {
      // Caches that are not yet full share their oldest entry.
      for (std::size_t level = misses; level < caches && levels_[level].oldest == key; ++level) {
        levels_[level].oldest = stack_.next(key);
      }
      stack_.move_to_back(key);
    }
    const Bytes size = requests.sizes[i];
    bytes_by_misses[misses] += static_cast<double>(size.count);
    if (stack_[key].weights_differ || stack_[key].weight != size) {
      reweigh(key, misses, size);
    }
    stack_[key].misses = 0;

    for (std::size_t level = 0; level < misses; ++level) {
      Level& cache = levels_[level];
      if (cache.room > 0) {
        --cache.room;
        usages[level].change(1, size.count, requests.times[i]);
        continue;
      }
      const KeyId victim = std::exchange(cache.oldest, stack_.next(cache.oldest));
      stack_.prefetch(cache.oldest);
      stack_[victim].misses = level + 1;
      usages[level].change(0, size.count - weight_in(level, victim).count, requests.times[i]);
      if (level + 1 == caches) {
        stack_.remove(victim);
      }
    }
  }

  double missed_bytes = 0;
  for (std::size_t level = caches; level-- > 0;) {
    missed_bytes += bytes_by_misses[level + 1];
    usages[level].missed_bytes += missed_bytes;
  }
  std::int64_t hits = 0;
  for (std::size_t level = 0; level < caches; ++level) {
    hits += by_misses[level];
    usages[level].found[Found::hit] += hits;
    usages[level].found[Found::cold] += cold;
    usages[level].found[Found::evicted] += std::ssize(keys) - hits - cold;
  }
}

// The caches that miss store the new size; the others keep what they have.
void LruStack::reweigh(KeyId key, std::size_t misses, Bytes size) {
  Entry& entry = stack_[key];
  if (misses == levels_.size()) {
    entry.weight = size;
    if (std::exchange(entry.weights_differ, false)) {
      weights_.erase(key);
    }
  } else if (misses > 0) {
    entry.weights_differ = true;
    auto& weights = weights_.try_emplace(key, levels_.size(), entry.weight).first->second;
    std::fill_n(weights.begin(), misses, size);
  }
}

}  // namespace lakesim
