// How soon keys are used again, measured at a fixed ladder of TTLs in one pass.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <deque>

#include "analysis/inspect/walk.h"

namespace lakesim {

inline constexpr auto kProbeTtls = [] {
  using namespace std::chrono_literals;
  return std::to_array<Duration>(
      {10ms, 1s, 5s, 15s, 1min, 2min, 5min, 15min, 30min, 1h, 2h, 6h, 12h, 24h, 72h, kNever});
}();

// The TTLs at which figures are shown, and a fit is judged.
inline constexpr std::array<std::size_t, 4> kShownProbes{4, 7, 9, 11};

using PerProbe = std::array<double, kProbeTtls.size()>;

struct Reuse {
  double lookups = 0;
  PerProbe hits{};    // In an unbounded cache with that TTL.
  PerProbe reused{};  // The look-ups that follow one of the same key by less than the TTL.

  // The mean number of distinct keys in a window of that length, or in all if it is longer.
  PerProbe working_set{};
};

// Of tables, which stand for the schema and names tiers, and of partitions.
struct ReuseByLevel {
  Reuse tables;
  Reuse partitions;
};

class ReuseMeter {
 public:
  // Reads lie from 0 to `span`.
  explicit ReuseMeter(Duration span) : span_(span) {}

  void add(const WalkedRead& read);
  ReuseByLevel result() const;

 private:
  using Expiries = std::array<Time, kProbeTtls.size()>;

  // Most keys of a long log are used once, so expiries are made at the second use.
  struct Key {
    Time last;
    Expiries* expiries = nullptr;
  };

  struct Level {
    absl::flat_hash_map<std::uint64_t, Key> keys;
    Reuse sums;
  };

  void add(Level& level, std::uint64_t key, Time at);

  Duration span_;
  Level tables_;
  Level partitions_;
  std::deque<Expiries> expiries_;
};

}  // namespace lakesim
