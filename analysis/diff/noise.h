// How much of the difference between two results chance can explain. docs/gates.md has the rules.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "analysis/diff/folder.h"

namespace lakesim {

// For one policy at one sweep point.
struct Noise {
  // Whether both results rest on the same draws, so that any difference is a change.
  bool same_loads = false;   // For hits, memory, calls and planning time.
  bool same_writes = false;  // For staleness and wrong answers.

  // What turns a 95% interval into one that all the values of a gate keep at once.
  double widening = 1;

  // When both replay one log, the seed moves a hit rate no further than this, at 95%.
  std::optional<double> hit_rate_reach;
};

class NoiseModel {
 public:
  // The chance that a gate fails on noise alone, shared among all its values.
  static constexpr double kFalseAlarms = 0.005;

  // `values` is how many the gate compares.
  NoiseModel(const Setting& old_scenario, const Setting& new_scenario, std::size_t values);

  // Takes rows of the summary.
  Noise of_cell(const StoredRow& before, const StoredRow& after);

  bool same_seed() const { return same_seed_; }
  bool replays() const { return replays_; }

 private:
  double widening(int batches);

  std::size_t values_;
  bool same_seed_;
  bool same_circumstances_;
  bool replays_;       // Both, with no generated queries.
  bool draws_events_;  // Either generates writes or restarts.
  int batches_;        // The fewer that either side's intervals rest on.
  std::map<int, double> widenings_;
};

// The value of a metric, taking the age of stale answers as zero when there were none.
std::optional<double> gated_value(const Row& row, std::size_t metric);

// Whether the metric is worse in `after`, by more than noise and by more than `tolerance` of its
// value in `before`. Swap the two to ask whether it is better.
bool is_clearly_worse(std::size_t metric, const Row& before, const Row& after, const Noise& noise,
                      double tolerance);

}  // namespace lakesim
