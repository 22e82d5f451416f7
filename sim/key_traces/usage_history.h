// Builds the timeline of a replay, although the trace's length is not known until it ends.
//
// Running totals are recorded at evenly spaced times, called marks. When there are too many marks,
// every other one is dropped and the spacing doubles. At the end, each edge of a timeline bin takes
// the nearest mark, which is within 1/40 of a bin. The totals of the whole run are exact.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "policies/cache.h"
#include "sim/measuring/run_result.h"

namespace lakesim {

// The times at which totals are recorded. Mark 0 is the start of the measured period.
class Marks {
 public:
  // With a `length`, the marks are exactly the edges of the timeline.
  Marks(Time start, std::optional<Duration> length) : start_(start), length_(length) {}

  Time at(std::size_t mark) const;

  // How many marks are at or before `time`.
  std::size_t count_until(Time time) const;

  // Doubles the spacing until there are few enough marks up to `time`. Returns how many times it
  // did so.
  int widen_for(Time time);

  std::size_t nearest(Time time) const;

 private:
  Time start_;
  std::optional<Duration> length_;
  Duration spacing_{1};
};

class UsageHistory {
 public:
  // Notes the totals at the next mark, which is `now`. The first also restarts the peaks.
  void note(Usage& usage, Time now);

  // Drops the totals of the marks that Marks::widen_for has dropped.
  void thin(int doublings);

  // The timeline of a period that ends with `usage`.
  std::vector<Tally> bins(const Marks& marks, const Period& period, const Usage& usage) const;

 private:
  struct Totals {
    decltype(Usage::found) found;
    double looked_up_bytes;
    double missed_bytes;
    double entry_seconds;
    double byte_seconds;
    Time at;
  };

  static Totals totals_of(Usage usage, Time now);

  std::vector<Totals> totals_;
};

}  // namespace lakesim
