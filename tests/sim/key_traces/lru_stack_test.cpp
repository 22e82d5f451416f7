#include "sim/key_traces/lru_stack.h"

#include <algorithm>

#include "tests/support/testing.h"

namespace lakesim {
namespace {

// Stretches of three kinds follow each other: a few hot keys, a loop, and skewed draws.
struct ShiftingRequests {
  ShiftingRequests(Random& random, std::size_t key_count, double chance_of_new_size) {
    while (keys.size() < 60'000) {
      const std::uint64_t kind = random.below(3);
      const std::uint64_t width = 1 + random.below(kind == 0 ? 4 : key_count);
      for (std::uint64_t left = random.below(5000); left > 0; --left) {
        const std::uint64_t key = kind == 1 ? left % width : random.below(1 + random.below(width));
        keys.push_back(key);
        times.emplace_back(keys.size() / 3);
        sizes.push_back({static_cast<std::int64_t>(
            random.chance(chance_of_new_size) ? random.below(99) : key)});
      }
    }
  }

  std::vector<KeyId> keys;
  std::vector<Time> times;
  std::vector<Bytes> sizes;
};

auto all_that_is_counted(Usage usage, Time end) {
  return std::tuple(usage.found, usage.peak_entries, usage.peak_bytes, usage.missed_bytes,
                    usage.entries.take_area(end), usage.bytes.take_area(end));
}

TEST_CASE("a stack counts what a list of LRU entries does, however the requests are batched") {
  const std::uint64_t seed = GENERATE(range(0, 12));
  CAPTURE(seed);
  Random random({seed});
  const std::size_t key_count = seed % 2 == 0 ? 80 : 6000;
  const ShiftingRequests trace(random, key_count, seed % 3 == 0 ? 0 : 0.2);
  const Requests requests{trace.keys, trace.times, trace.sizes};

  // Capacities that are next to each other overtake each other's positions.
  const auto largest = static_cast<std::int64_t>(20 + random.below(key_count));
  const std::vector<std::int64_t> capacities{1, 2, largest / 2, largest - 1, largest};
  LruStack stack(capacities);
  stack.grow_to(key_count);
  std::vector<Usage> usages(capacities.size());
  for (std::size_t first = 0; first < trace.keys.size();) {
    const std::size_t count =
        std::min(random.below(1 + random.below(3000)), trace.keys.size() - first);
    stack.serve(requests.part(first, count), usages);
    first += count;
  }

  const std::vector<EvictionPolicy> evictions = built_in_evictions();
  const EvictionPolicy& lru = *std::ranges::find(evictions, "lru", &EvictionPolicy::name);
  const Time end = trace.times.back();
  for (std::size_t i = 0; i < capacities.size(); ++i) {
    CAPTURE(capacities[i]);
    const auto cache = lru.make_cache({Capacity::Unit::entries, capacities[i]});
    cache->grow_to(key_count);
    Usage expected;
    cache->serve(requests, end, {}, random, expected);
    CHECK((all_that_is_counted(usages[i], end) == all_that_is_counted(expected, end)));
  }
}

}  // namespace
}  // namespace lakesim
