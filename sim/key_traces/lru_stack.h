// Simulates LRU caches of one or many capacities exactly, if those are in entries and nothing
// expires. Such a cache holds the keys that were used most recently (Mattson, Gecsei, Slutz and
// Traiger, 1970). So one history of uses serves them all, and a cache is just a position in it: a
// request hits if its key's previous use is at or after that position. Most hits therefore change
// nothing in any cache, and are passed over without a branch that the processor could mispredict.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/big_vector.h"
#include "policies/cache.h"

namespace lakesim {

class LruStack {
 public:
  // Requires capacities that are positive and rise strictly.
  explicit LruStack(std::span<const std::int64_t> capacities);

  void grow_to(std::size_t count);

  // Adds to each capacity's usage what Cache::serve would.
  void serve(const Requests& requests, std::span<Usage> usages);

 private:
  using Position = std::uint32_t;  // In the history.

  // The first two positions hold no use. They stand for the last use of a key that has none, and of
  // one whose last use is no longer in the history.
  static constexpr Position kNeverUsed = 0;
  static constexpr Position kForgotten = 1;
  static constexpr Position kFirstUse = 2;
  static constexpr Position kNotUsedAgain = ~Position{0};

  static constexpr std::size_t kRequestsAtOnce = 1024;

  struct Use {
    Bytes usual_size;  // What its key had when it came into the history.
    KeyId key = 0;
    Position next = kNotUsedAgain;  // The key's next use.
  };

  // One cache. Its oldest few entries are "at risk", and only two kinds of request concern it:
  // misses, and hits on those entries. Each of them takes exactly one entry out of risk.
  struct Level {
    std::int64_t capacity = 0;
    std::int64_t held = 0;
    Position oldest = kFirstUse;    // It holds no key whose last use is before this.
    Position safe_from = oldest;    // The entries from `oldest` up to here are at risk.
    std::vector<Position> at_risk;  // Oldest first.
    std::size_t next_victim = 0;    // In `at_risk`, unless that entry has had a hit since.
    std::size_t still_at_risk = 0;

    // An entry keeps the size that it was stored with. These differ from their key's usual size.
    absl::flat_hash_map<KeyId, Bytes> resized;
  };

  void record(const Requests& requests);
  void compact_history();
  void serve_level(Level& level, const Requests& requests, Usage& usage);
  void list_entries_at_risk(Level& level, Position now);
  Bytes evict(Level& level, Position now);

  std::vector<Level> levels_;
  BigVector<Position> last_use_;  // By key.
  BigVector<Use> history_;        // It reaches back at least to the largest cache's oldest entry.
  Position end_ = kFirstUse;

  // Of the requests that were recorded last: where each one's key was used before.
  std::array<Position, kRequestsAtOnce> previous_use_{};
};

}  // namespace lakesim
