// Replays a key trace, once, through any number of caches with no lake behind them.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "policies/cache.h"
#include "sim/measuring/run_result.h"
#include "workloads/key_traces/key_trace.h"

namespace lakesim {

inline constexpr std::string_view kKeysTier = "keys";

// One cache, and the part of the trace that it is measured on.
struct KeyRun {
  const EvictionPolicy* eviction = nullptr;
  Capacity capacity;  // Not a share of keys.
  Freshness freshness;
  bool enabled = true;
  RandomKey jitter;
  Duration warmup{};
  std::optional<Duration> duration;  // The default runs to the last request, inclusive.
  std::int64_t warmup_requests = 0;  // Used in place of `warmup`.
};

// Returns a result for each run. The results do not depend on `jobs`. If an eviction policy needs
// the future, the trace must give `next_uses`. Throws InputError.
std::vector<RunResult> replay_keys(KeyTrace& trace, std::span<const KeyRun> runs, int jobs,
                                   const Progress& progress = {});

}  // namespace lakesim
