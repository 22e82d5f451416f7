#include "policies/cache.h"

#include "policies/basic_cache.h"
#include "tests/policies/driven_cache.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a miss says how the key last left") {
  const DrivenCache lru("lru", "2");
  lru.cache->store(0, {1}, {}, 0s);
  lru.cache->store(1, {1}, {}, 0s);
  CHECK(lru.probe(0, 0s) == Found::hit);
  lru.cache->store(2, {1}, {.ttl = 5s}, 0s);
  lru.cache->invalidate(0, 1s);
  CHECK(lru.probe(0, 5s) == Found::invalidated);
  CHECK(lru.probe(1, 5s) == Found::evicted);
  CHECK(lru.probe(2, 5s) == Found::expired);
  CHECK(lru.probe(3, 5s) == Found::cold);
  lru.cache->forget(1, 5s);
  CHECK(lru.probe(1, 5s) == Found::cold);
}

TEST_CASE("an eager expiry departs at its true time, a lazy one when it is looked up") {
  const DrivenCache lru("lru", "unlimited");
  lru.cache->store(0, {1}, {.ttl = 5s}, 1s);
  lru.cache->store(1, {1}, {.ttl = 2s, .purge = Purge::lazy}, 1s);
  CHECK(lru.probe(1, 60s) == Found::expired);
  REQUIRE(lru.cache->departures().size() == 2);
  CHECK(lru.cache->departures()[0].at == 6s);
  CHECK(lru.cache->departures()[1].at == 60s);
}

TEST_CASE("an entry heavier than the capacity is not kept and evicts nothing") {
  const DrivenCache lru("lru", "100B");
  lru.cache->store(0, {100}, {}, 0s);
  lru.cache->store(1, {101}, {}, 0s);
  CHECK(lru.probe(0, 0s) == Found::hit);
  CHECK(lru.probe(1, 0s) == Found::evicted);
}

TEST_CASE("slru protects half of its capacity from a scan") {
  const DrivenCache slru("slru", "4");
  for (const KeyId key : {0, 1, 2, 0, 1, 2, 3, 4, 5, 6}) {
    slru.request(key);
  }
  CHECK_FALSE(slru.cache->holds(0));
  CHECK((slru.cache->holds(1) && slru.cache->holds(2)));
  CHECK((slru.cache->holds(5) && slru.cache->holds(6)));
}

// Each of the n entries survives a miss with chance 1 - 1/n. On a loop of 2n keys, the hit rate h
// therefore solves h = exp(-2 (1 - h)).
TEST_CASE("random eviction hits on a loop as often as theory says") {
  const DrivenCache cache("random", "500", 1000);
  double hits = 0;
  for (int request = 0; request < 100'000; ++request) {
    hits += cache.request(request % 1000) == Found::hit ? 1 : 0;
  }
  CHECK(hits / 100'000 == Approx(0.2032).margin(0.005));
}

TEST_CASE("a reader's own maximum age expires an entry") {
  const DrivenCache lru("lru", "2");
  lru.cache->store(0, {1}, {}, 0s);
  CHECK(lru.probe(0, 9s, 10s) == Found::hit);
  CHECK(lru.probe(0, 10s, 10s) == Found::expired);
  CHECK_FALSE(lru.cache->holds(0));
}

TEST_CASE("a replaced entry departs, takes the new weight and keeps its standing") {
  const DrivenCache lru("lru", "100B");
  lru.cache->store(0, {10}, {}, 0s);
  lru.cache->store(1, {50}, {}, 0s);
  lru.cache->store(0, {20}, {}, 0s);
  CHECK(lru.cache->departures().size() == 1);
  lru.cache->store(2, {40}, {}, 0s);
  CHECK_FALSE(lru.cache->holds(0));
  CHECK(lru.cache->holds(1));
}

TEST_CASE("an entry with a TTL of zero is not kept and evicts nothing") {
  const DrivenCache lru("lru", "1");
  lru.cache->store(0, {1}, {}, 0s);
  lru.cache->store(1, {1}, {.ttl = 0s}, 0s);
  CHECK(lru.probe(0, 0s) == Found::hit);
  CHECK(lru.probe(1, 0s) == Found::expired);
}

TEST_CASE("the expiry queue keeps the latest time that a scenario can reach") {
  ExpiryQueue queue;
  const Time now = 2 * kLongest;          // The longest warm-up, and then the longest period.
  for (KeyId key = 0; key < 10; ++key) {  // Enough TTLs to fill the lanes and reach the heap.
    queue.add(key, kLongest - 10ns + Duration(key), now);
  }
  for (KeyId key = 0; key < 10; ++key) {
    const ExpiryQueue::Expiry expected{now + kLongest - 10ns + Duration(key), key};
    CHECK_FALSE(queue.due(expected.at - 1ns));
    CHECK(queue.due(expected.at) == expected);
    queue.cancel(key);
  }
}

TEST_CASE("the expiry queue does not grow with the number of cancellations") {
  ExpiryQueue queue;
  for (int round = 0; round < 10'000; ++round) {
    queue.add(0, 1h + Duration(round % 50), 0s);
    queue.cancel(0);
  }
  CHECK(queue.heap_size() < 100);
  CHECK_FALSE(queue.due(2h));
}

// The example in docs/eviction.md.
class MostRecentlyUsed : public EvictionDefaults {
 public:
  void grow_to(std::size_t count) { order_.grow_to(count); }
  void insert(KeyId key, Cost /*cost*/) { order_.push_back(key); }
  void hit(KeyId key) { order_.move_to_back(key); }
  void erase(KeyId key) { order_.remove(key); }
  KeyId victim() {
    const KeyId key = order_.back();
    order_.remove(key);
    return key;
  }

 private:
  KeyLists<> order_;
};

TEST_CASE("a program adds a policy with one class and one line") {
  std::vector<EvictionPolicy> evictions = built_in_evictions();
  evictions.push_back(eviction_policy<MostRecentlyUsed>("mru", "Evicts the last entry used."));
  const DrivenCache mru(evictions.back(), parse<Capacity>("2"), 3);
  for (const KeyId key : {0, 1, 2}) {
    mru.request(key);
  }
  CHECK(mru.probe(0, 0s) == Found::hit);
  CHECK(mru.probe(1, 0s) == Found::evicted);
}

}  // namespace
}  // namespace lakesim
