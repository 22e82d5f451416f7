// Every eviction policy, and each kind of expiry, on requests that are already in memory.
#include <benchmark/benchmark.h>

#include "bench/zipf_trace.h"

namespace lakesim {
namespace {

void serve_zipf(benchmark::State& state, const EvictionPolicy& eviction,
                const Freshness& freshness) {
  constexpr std::size_t kRequests = 2'000'000;
  const std::int64_t keys = state.range(0);
  const ZipfTrace trace(kRequests, keys);
  std::vector<Time> times;
  std::vector<Bytes> sizes;
  for (std::size_t i = 0; i < kRequests; ++i) {
    times.emplace_back(std::chrono::seconds(trace.second(i)));
    sizes.push_back({trace.size(i)});
  }
  for ([[maybe_unused]] auto run : state) {
    const auto cache = eviction.make_cache({Capacity::Unit::entries, keys / 10});
    cache->grow_to(keys);
    Usage usage;
    Random jitter({});
    cache->serve({trace.ranks, times, sizes, trace.next_uses}, times.back(), freshness, jitter,
                 usage);
    state.counters["hit_rate"] = static_cast<double>(usage.found[Found::hit]) / kRequests;
  }
  state.SetItemsProcessed(state.iterations() * kRequests);
}

const bool kPolicyBenchmarks = [] {
  const auto add = [](const std::string& name, const EvictionPolicy& eviction,
                      const Freshness& freshness) {
    benchmark::RegisterBenchmark(name.c_str(), serve_zipf, eviction, freshness)
        ->Arg(10'000)
        ->Arg(1'000'000)
        ->Unit(benchmark::kMillisecond);
  };
  const std::vector<EvictionPolicy> evictions = built_in_evictions();
  for (const EvictionPolicy& eviction : evictions) {
    add("eviction/" + eviction.name, eviction, {});
  }
  const Duration ttl = std::chrono::seconds(60);
  add("expiry/after_write", evictions.front(), {.ttl = ttl});
  add("expiry/after_access", evictions.front(), {.ttl = ttl, .expire = Expire::after_access});
  add("expiry/lazy", evictions.front(), {.ttl = ttl, .purge = Purge::lazy});
  add("expiry/jitter", evictions.front(), {.ttl = ttl, .ttl_jitter = {0.2}});
  return true;
}();

}  // namespace
}  // namespace lakesim
