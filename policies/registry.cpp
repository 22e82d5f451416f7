// The built-in eviction policies.
#include <stdexcept>

#include "policies/basic_cache.h"
#include "policies/eviction/lru.h"

namespace lakesim {
namespace {

struct NoEviction : EvictionDefaults {
  void grow_to(std::size_t /*count*/) {}
  void insert(KeyId /*key*/, Cost /*cost*/) {}
  void hit(KeyId /*key*/) {}
  void erase(KeyId /*key*/) {}
  static KeyId victim() { throw std::logic_error("an unlimited cache is full"); }
};

}  // namespace

std::unique_ptr<Cache> make_unlimited_cache() {
  return std::make_unique<BasicCache<NoEviction>>(Capacity{});
}

std::vector<EvictionPolicy> built_in_evictions() {
  return {
      eviction_policy<Lru>("lru", "Evicts the least recently used entry."),
  };
}

}  // namespace lakesim
