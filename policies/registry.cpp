// The built-in eviction policies.
#include <stdexcept>

#include "policies/basic_cache.h"
#include "policies/eviction/arc.h"
#include "policies/eviction/belady.h"
#include "policies/eviction/clock.h"
#include "policies/eviction/fifo.h"
#include "policies/eviction/gdsf.h"
#include "policies/eviction/guava.h"
#include "policies/eviction/lfu.h"
#include "policies/eviction/lirs.h"
#include "policies/eviction/lru.h"
#include "policies/eviction/random.h"
#include "policies/eviction/s3fifo.h"
#include "policies/eviction/sieve.h"
#include "policies/eviction/slru.h"
#include "policies/eviction/two_queue.h"
#include "policies/eviction/wtinylfu.h"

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
      eviction_policy<Fifo>("fifo", "Evicts the entry that was stored first."),
      eviction_policy<Clock>("clock", "FIFO, with a second chance for an entry that had a hit."),
      eviction_policy<Lfu>("lfu", "Evicts the entry with the fewest hits since it was stored."),
      eviction_policy<RandomEviction>("random", "Evicts an entry at random."),
      eviction_policy<SegmentedLru>(
          "slru", "ClickHouse's: half of the room is for entries that had a hit."),
      eviction_policy<TwoQueue>("2q",
                                "Keeps a key for long only if it returns soon after eviction."),
      eviction_policy<Lirs>("lirs", "Keeps the keys whose last two uses were closest together."),
      eviction_policy<Gdsf>("gdsf", "Evicts the entry with the fewest recent uses for its size."),
      eviction_policy<Arc>("arc", "Adapts its split between entries used once and more often."),
      eviction_policy<Sieve>("sieve", "Sifts out new entries that get no hit; old ones stay put."),
      eviction_policy<S3Fifo>("s3fifo", "Tries new entries in a small queue before the main one."),
      eviction_policy<WTinyLfu>("wtinylfu", "Caffeine's: admits by recent frequency of use."),
      eviction_policy<Guava>("guava", "Guava's: four LRUs that each have a quarter of the room."),
      eviction_policy<Belady>("belady", "The bound: evicts what is needed last. Key traces only."),
  };
}

}  // namespace lakesim
