// What `lakesim inspect` measures of a key trace, in one pass: popularity, reuse and working sets.
// Only look-ups count towards these; sets and deletes are merely counted.
#pragma once

#include <cstdint>
#include <vector>

#include "base/progress.h"
#include "workloads/key_traces/key_trace.h"

namespace lakesim {

struct KeyProfile {
  // The look-ups that follow one of the same key with fewer than `distance` other keys in between.
  // They are the hits of an LRU cache of that many entries.
  struct Reuse {
    std::int64_t distance;
    std::int64_t lookups;
  };

  // What is looked up in a window, as a mean over the trace's complete, back-to-back windows.
  struct WorkingSet {
    std::int64_t window;  // In look-ups or in nanoseconds.
    double keys;
    double bytes;
  };

  KeyTraceFacts facts;
  std::int64_t lookups = 0;
  std::int64_t sets = 0;
  std::int64_t deletes = 0;

  // How often each key was looked up, in falling order. Keys with no look-up are left out.
  std::vector<std::int64_t> lookups_by_rank;

  double looked_up_bytes = 0;
  double distinct_bytes = 0;  // With each key at the size of its first look-up.

  std::vector<Reuse> reuse;  // Up to the first distance that takes in every key.
  std::vector<WorkingSet> by_lookups;
  std::vector<WorkingSet> by_time;  // Empty if the trace has no times.

  // The keys that were looked up exactly once.
  std::int64_t one_hit_keys() const;

  // The look-ups of the `count` most popular keys.
  std::int64_t lookups_of_top(std::size_t count) const;

  // Ranks from 1 that are about evenly spaced on a logarithmic axis.
  std::vector<std::size_t> sampled_ranks() const;
};

// Reads the whole trace. Throws InputError.
KeyProfile profile_key_trace(KeyTrace& trace, const Progress& progress = {});

}  // namespace lakesim
