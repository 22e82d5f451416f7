// A cache of opaque keys, with one capacity, an eviction policy and a lifetime for each entry. It
// holds no values. The lake model and key-trace replay both use it, through one virtual call per
// batch.
//
// Every call that takes `now` first frees the entries that have expired by then, unless they are
// purged lazily. Times never go back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/enum_array.h"
#include "base/gauge.h"
#include "base/random.h"
#include "base/units.h"
#include "policies/capacity.h"
#include "policies/freshness.h"

namespace lakesim {

// The caller numbers its keys densely from 0.
using KeyId = std::uint32_t;

// The result of a look-up: a hit, or the reason for the miss.
enum class Found : std::uint8_t {
  cold,
  evicted,
  expired,
  invalidated,
  hit,
  hit_refresh_due,  // Stored more than its `refresh_after` ago.
};

struct Departure {
  KeyId key;
  Found reason;  // What a look-up finds afterwards. That is a hit only if the entry was replaced.
  Bytes weight;
  Time at;  // For an expiry, the true moment, which may be before the call that noticed it.
};

// What a request of a key trace does. Only a `get` is a look-up.
enum class KeyOperation : std::uint8_t { get, set, erase };

// A batch of requests from a key trace, as parallel arrays.
struct Requests {
  static constexpr std::int64_t kNoNextUse = std::int64_t{1} << 62;

  std::span<const KeyId> keys;
  std::span<const Time> times;
  std::span<const Bytes> sizes;

  // Where in the trace each key is next asked for. Empty unless a policy needs the future.
  std::span<const std::int64_t> next_uses;

  // Both are empty if every request is a `get` that sets no TTL. kNever stands for no TTL.
  std::span<const KeyOperation> operations;
  std::span<const Duration> ttls;

  Requests part(std::size_t first, std::size_t count) const {
    const auto cut = [&](auto items) {
      return items.empty() ? items : items.subspan(first, count);
    };
    return {cut(keys), cut(times), cut(sizes), cut(next_uses), cut(operations), cut(ttls)};
  }
};

// The statistics that `Cache::serve` accumulates.
struct Usage {
  EnumArray<Found, std::int64_t, static_cast<std::size_t>(Found::hit_refresh_due) + 1> found{};
  Gauge entries;
  Gauge bytes;
  std::int64_t peak_entries = 0;  // After evictions.
  std::int64_t peak_bytes = 0;
  double missed_bytes = 0;     // The sizes of the look-ups that were not hits.
  double looked_up_bytes = 0;  // The caller adds these up, as they are the same for every cache.

  void change(std::int64_t more_entries, std::int64_t more_bytes, Time at) {
    if (more_entries != 0) {
      entries.add(more_entries, at);
      peak_entries = std::max(peak_entries, entries.level());
    }
    if (more_bytes != 0) {
      bytes.add(more_bytes, at);
      peak_bytes = std::max(peak_bytes, bytes.level());
    }
  }
};

class Cache {
 public:
  virtual ~Cache() = default;

  // Makes every key below `count` usable. Amortised constant time for each.
  virtual void grow_to(std::size_t count) = 0;

  // Looks up each key in turn. An entry whose age (since its store, or since its last hit if it
  // expires after access) has reached `max_age` is expired for this reader, and leaves.
  virtual void probe(std::span<const KeyId> keys, Time now, Duration max_age,
                     std::span<Found> found) = 0;

  // Stores an entry and evicts until the cache fits. If the key is already cached, its entry takes
  // the new weight and lifetime but keeps its place in the eviction order: this does not count as a
  // hit. An entry that is heavier than the capacity is evicted at once, and evicts nothing else.
  //
  // Each call leads to exactly one Departure, sooner or later. A replaced entry departs although
  // its key stays cached, and an entry that is not kept departs before the call returns.
  virtual void store(KeyId key, Bytes weight, const Lifetime& lifetime, Time now) = 0;

  // Removes the entry, if there is one.
  virtual void invalidate(KeyId key, Time now) = 0;

  // Removes the entry and all history of the key. The key is then cold, and its id may be reused.
  virtual void forget(KeyId key, Time now) = 0;

  virtual void advance_to(Time now) = 0;

  // Replays requests whose loads take no time, and then advances to `until`. A `get` probes its
  // key, and stores it after a miss or when a refresh is due. A `set` stores its key, and the
  // eviction policy counts that as a use. A request's own TTL applies where it is the shorter.
  // Arrivals and departures go to `usage`, not to `departures()`.
  virtual void serve(const Requests& requests, Time until, const Freshness& freshness,
                     Random& jitter, Usage& usage) = 0;

  // Whether the key's entry takes up space, as of the last call. An expired entry does until it is
  // purged.
  virtual bool holds(KeyId key) const = 0;

  // Says that these keys will soon be looked up. It affects only speed.
  virtual void prefetch(std::span<const KeyId> keys) const = 0;

  // The entries that have left, in time order. The caller clears it.
  std::vector<Departure>& departures() { return departures_; }

 protected:
  std::vector<Departure> departures_;
};

struct EvictionPolicy {
  std::string name;
  std::string help;
  bool needs_future = false;  // If so, it runs on key traces only.

  // Requires a capacity that is not a share of keys.
  std::function<std::unique_ptr<Cache>(const Capacity&)> make_cache;

  bool is_exact_lru = false;  // If so, one pass over a key trace can serve many capacities.
};

// The built-in eviction policies. A program may add its own to the list.
std::vector<EvictionPolicy> built_in_evictions();

}  // namespace lakesim
