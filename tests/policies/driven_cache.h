// A built-in cache that tests drive one key at a time.
#pragma once

#include <algorithm>
#include <memory>
#include <string_view>

#include "policies/cache.h"

namespace lakesim {

struct DrivenCache {
  DrivenCache(const EvictionPolicy& eviction, const Capacity& capacity, std::size_t keys)
      : cache(eviction.make_cache(capacity)) {
    cache->grow_to(keys);
  }
  DrivenCache(std::string_view eviction, std::string_view capacity, std::size_t keys = 10)
      : DrivenCache(built_in(eviction), parse<Capacity>(capacity), keys) {}

  static EvictionPolicy built_in(std::string_view name) {
    const std::vector<EvictionPolicy> all = built_in_evictions();
    return *std::ranges::find(all, name, &EvictionPolicy::name);
  }

  Found probe(KeyId key, Time now, Duration max_age = kNever) const {
    Found found{};
    cache->probe({&key, 1}, now, max_age, {&found, 1});
    return found;
  }

  // Probes, and stores the key unless that was a plain hit.
  Found request(KeyId key, Time now = {}, Bytes weight = {1}, const Lifetime& lifetime = {}) const {
    const Found found = probe(key, now);
    if (found != Found::hit) {
      cache->store(key, weight, lifetime, now);
    }
    return found;
  }

  std::unique_ptr<Cache> cache;
};

}  // namespace lakesim
