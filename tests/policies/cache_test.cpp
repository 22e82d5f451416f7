#include "policies/cache.h"

#include "tests/support/testing.h"

namespace lakesim {
namespace {

using namespace std::chrono_literals;

struct SmallLru {
  explicit SmallLru(std::string_view capacity)
      : cache(built_in_evictions().front().make_cache(parse<Capacity>(capacity))) {
    cache->grow_to(10);
  }
  Found probe(KeyId key, Time now, Duration max_age = kNever) const {
    Found found{};
    cache->probe({&key, 1}, now, max_age, {&found, 1});
    return found;
  }
  std::unique_ptr<Cache> cache;
};

TEST_CASE("a miss says how the key last left") {
  const SmallLru lru("2");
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
  const SmallLru lru("unlimited");
  lru.cache->store(0, {1}, {.ttl = 5s}, 1s);
  lru.cache->store(1, {1}, {.ttl = 2s, .purge = Purge::lazy}, 1s);
  CHECK(lru.probe(1, 60s) == Found::expired);
  REQUIRE(lru.cache->departures().size() == 2);
  CHECK(lru.cache->departures()[0].at == 6s);
  CHECK(lru.cache->departures()[1].at == 60s);
}

TEST_CASE("an entry heavier than the capacity is not kept and evicts nothing") {
  const SmallLru lru("100B");
  lru.cache->store(0, {100}, {}, 0s);
  lru.cache->store(1, {101}, {}, 0s);
  CHECK(lru.probe(0, 0s) == Found::hit);
  CHECK(lru.probe(1, 0s) == Found::evicted);
}

TEST_CASE("a reader's own maximum age expires an entry") {
  const SmallLru lru("2");
  lru.cache->store(0, {1}, {}, 0s);
  CHECK(lru.probe(0, 9s, 10s) == Found::hit);
  CHECK(lru.probe(0, 10s, 10s) == Found::expired);
  CHECK_FALSE(lru.cache->holds(0));
}

}  // namespace
}  // namespace lakesim
