// What holds for every registered policy, on seeded random histories.
#include <list>
#include <map>

#include "tests/policies/driven_cache.h"
#include "tests/support/testing.h"

namespace lakesim {
namespace {

using std::chrono::seconds;

constexpr KeyId kPropertyKeys = 48;
constexpr std::uint64_t kHistories = 60;

// The settings of one history, and its random steps.
struct History {
  explicit History(std::uint64_t seed) : random(RandomKey{}.with(seed)) {
    capacity.unit = seed % 2 == 0 ? Capacity::Unit::entries : Capacity::Unit::bytes;
    capacity.amount = static_cast<std::int64_t>(seed < 8 ? seed / 2 : random.below(45));
    capacity.amount *= seed % 4 == 3 ? 9 : 1;
  }

  KeyId key() { return random.below(1 + random.below(kPropertyKeys)); }
  Bytes weight() { return {static_cast<std::int64_t>(random.below(random.chance(0.1) ? 60 : 8))}; }
  Duration maybe(std::uint64_t most) {
    return random.chance(0.5) ? kNever : Duration(seconds(random.below(most)));
  }
  Lifetime lifetime() {
    return {maybe(40), maybe(20), random.chance(0.3) ? Expire::after_access : Expire::after_write,
            random.chance(0.3) ? Purge::lazy : Purge::eager};
  }
  Time tick() { return now += seconds(random.chance(0.3) ? 1 : 0); }
  std::int64_t cost(Bytes weight) const {
    return capacity.unit == Capacity::Unit::bytes ? weight.count : 1;
  }

  Random random;
  Capacity capacity;
  Time now{};
};

// Follows a cache by its arrivals and departures alone. Returns what it finds amiss, or nothing.
std::string audit(const EvictionPolicy& eviction, History history) {
  const DrivenCache driven(eviction, history.capacity, kPropertyKeys);
  Cache& cache = *driven.cache;
  std::map<KeyId, std::list<Bytes>> arrived;
  Time last_departure{};
  for (int step = 0; step < 600; ++step) {
    const Time now = history.tick();
    const KeyId key = history.key();
    const std::uint64_t action = history.random.below(20);
    if (action == 0) {
      cache.invalidate(key, now);
    } else if (action == 1) {
      cache.forget(key, now);
      if (driven.probe(key, now) != Found::cold) {
        return "a forgotten key is not cold";
      }
    } else if (action < 4 || driven.probe(key, now, history.maybe(60)) != Found::hit) {
      arrived[key].push_back(history.weight());
      cache.store(key, arrived[key].back(), history.lifetime(), now);
    }
    for (const Departure& departure : std::exchange(cache.departures(), {})) {
      std::list<Bytes>& weights = arrived[departure.key];
      if (weights.empty() || weights.front() != departure.weight) {
        return "a departure matches no arrival";
      }
      if (departure.at < last_departure || departure.at > now) {
        return "departures are out of time order";
      }
      weights.pop_front();
      last_departure = departure.at;
    }
    std::int64_t used = 0;
    for (const auto& [each, weights] : arrived) {
      if (weights.size() != (cache.holds(each) ? 1 : 0)) {
        return "an arrival has neither stayed nor departed";
      }
      used += weights.empty() ? 0 : history.cost(weights.front());
    }
    if (used > history.capacity.amount) {
      return "the capacity is exceeded";
    }
  }
  return "";
}

TEST_CASE("every policy stays within its capacity, and its arrivals match its departures") {
  for (const EvictionPolicy& eviction : built_in_evictions()) {
    for (std::uint64_t seed = 0; seed < kHistories; ++seed) {
      CAPTURE(eviction.name, seed);
      REQUIRE(audit(eviction, History(seed)).empty());
    }
  }
}

TEST_CASE("every policy serves a batch as it does one request at a time") {
  for (const EvictionPolicy& eviction : built_in_evictions()) {
    for (std::uint64_t seed = 0; seed < kHistories && !eviction.needs_future; ++seed) {
      History history(seed);
      const Lifetime life = history.lifetime();
      const DrivenCache single(eviction, history.capacity, kPropertyKeys);
      std::vector<KeyId> keys;
      std::vector<Time> times;
      std::vector<Bytes> sizes;
      Usage expected;
      double byte_seconds = 0;
      const Time end = seconds(1000);
      for (int step = 0; step < 400; ++step) {
        keys.push_back(history.key());
        times.push_back(history.tick());
        sizes.push_back(history.weight());
        const Found found = single.request(keys.back(), times.back(), sizes.back(), life);
        ++expected.found[found];
        byte_seconds +=
            found == Found::hit ? 0 : sizes.back().count * to_seconds(end - history.now);
      }
      single.cache->advance_to(end);
      for (const Departure& departure : single.cache->departures()) {
        byte_seconds -= departure.weight.count * to_seconds(end - departure.at);
      }

      Usage usage;
      const Freshness freshness{life.ttl, life.expire, life.purge, {}, {}, life.refresh_after};
      DrivenCache(eviction, history.capacity, kPropertyKeys)
          .cache->serve({keys, times, sizes}, end, freshness, history.random, usage);
      CAPTURE(eviction.name, seed);
      REQUIRE(std::ranges::equal(usage.found, expected.found));
      REQUIRE(usage.bytes.take_area(end) == Approx(byte_seconds));
    }
  }
}

TEST_CASE("Belady agrees with a search for the furthest next use") {
  for (std::uint64_t seed = 0; seed < kHistories; seed += 2) {
    History history(seed);
    std::vector<KeyId> keys(500);
    std::ranges::generate(keys, [&] { return history.key(); });
    std::vector<std::int64_t> next_uses;
    std::map<KeyId, std::int64_t> held;
    std::int64_t hits = 0;
    for (auto key = keys.begin(); key != keys.end(); ++key) {
      const auto next = std::find(key + 1, keys.end(), *key);
      next_uses.push_back(next == keys.end() ? Requests::kNoNextUse : next - keys.begin());
      hits += static_cast<std::int64_t>(held.erase(*key));
      if (!held.empty() && std::ssize(held) == history.capacity.amount) {
        held.erase(std::ranges::max_element(held, {}, [](auto entry) { return entry.second; }));
      }
      if (history.capacity.amount > 0) {
        held[*key] = next_uses.back();
      }
    }
    Usage usage;
    DrivenCache(DrivenCache::built_in("belady"), history.capacity, kPropertyKeys)
        .cache->serve(
            {keys, std::vector<Time>(keys.size()), std::vector<Bytes>(keys.size()), next_uses}, {},
            {}, history.random, usage);
    CAPTURE(seed);
    REQUIRE(usage.found[Found::hit] == hits);
  }
}

// LRU with a lifetime for each entry, in the plainest way.
struct NaiveLru {
  struct Entry {
    KeyId key;
    std::int64_t cost;
    Lifetime life;
    Time stored;
    Time since;
  };

  void drop_if(Found reason, auto condition) {
    entries.remove_if(
        [&](const Entry& entry) { return condition(entry) && (left[entry.key] = reason, true); });
  }

  void advance_to(Time now) {
    drop_if(Found::expired, [&](const Entry& entry) {
      return entry.life.purge == Purge::eager && now - entry.since >= entry.life.ttl;
    });
  }

  Found probe(KeyId key, Time now, Duration max_age) {
    drop_if(Found::expired, [&](const Entry& entry) {
      return entry.key == key && now - entry.since >= std::min(entry.life.ttl, max_age);
    });
    const auto entry = std::ranges::find(entries, key, &Entry::key);
    if (entry == entries.end()) {
      return left[key];
    }
    entries.splice(entries.end(), entries, entry);
    entry->since = entry->life.expire == Expire::after_access ? now : entry->since;
    return now - entry->stored > entry->life.refresh_after ? Found::hit_refresh_due : Found::hit;
  }

  void store(const Entry& fresh) {
    const auto old = std::ranges::find(entries, fresh.key, &Entry::key);
    (old == entries.end() ? entries.emplace_back() : *old) = fresh;
    drop_if(Found::evicted,
            [&](const Entry& each) { return each.cost > capacity || capacity == 0; });
    advance_to(fresh.stored);
    while (used() > capacity) {
      left[entries.front().key] = Found::evicted;
      entries.pop_front();
    }
  }

  std::int64_t used() const {
    std::int64_t sum = 0;
    for (const Entry& entry : entries) {
      sum += entry.cost;
    }
    return sum;
  }

  std::int64_t capacity;
  std::list<Entry> entries;
  std::map<KeyId, Found> left;
};

TEST_CASE("LRU with TTLs agrees with a naive model on every look-up") {
  for (std::uint64_t seed = 0; seed < 2 * kHistories; ++seed) {
    History history(seed);
    const DrivenCache lru(DrivenCache::built_in("lru"), history.capacity, kPropertyKeys);
    NaiveLru naive{history.capacity.amount};
    std::vector<Found> found;
    std::vector<Found> expected;
    for (int step = 0; step < 600; ++step) {
      const Time now = history.tick();
      const KeyId key = history.key();
      const Duration max_age = history.maybe(60);
      naive.advance_to(now);
      if (history.random.chance(0.05)) {
        lru.cache->invalidate(key, now);
        naive.drop_if(Found::invalidated, [&](const auto& entry) { return entry.key == key; });
      }
      found.push_back(lru.probe(key, now, max_age));
      expected.push_back(naive.probe(key, now, max_age));
      if (const KeyId loaded = history.key(); history.random.chance(0.6)) {
        const Bytes weight = history.weight();
        const Lifetime life = history.lifetime();
        lru.cache->store(loaded, weight, life, now);
        naive.store({loaded, history.cost(weight), life, now, now});
      }
    }
    CAPTURE(seed);
    REQUIRE(found == expected);
  }
}

}  // namespace
}  // namespace lakesim
