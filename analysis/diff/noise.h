// Decides how much chance can separate two results: none at all, what their intervals show, or
// what a comparison in pairs leaves. docs/gates.md has the rules.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "analysis/diff/folder.h"

namespace lakesim {

// Factors that turn a 95% interval into one that all the values of a gate stay within at once.
struct Widening {
  double of_counts = 1;    // For an interval that comes from a count of incidents.
  double of_one_run = 1;   // For one that comes from a few replications or blocks of time.
  double of_two_runs = 1;  // The same, when both runs' intervals are combined.
};

// For one policy at one sweep point.
struct Noise {
  // Whether both results rest on the same random draws, so that any difference is a real change.
  bool same_loads = false;   // For hits, memory, calls and planning time.
  bool same_writes = false;  // For staleness and wrong answers.

  // Whether both met the same queries, so that they can be compared in pairs.
  bool same_queries = false;
  double paired_significance = 0;  // The p-value below which such a comparison counts.

  Widening widening;

  // When both replay one log, the seed moves a hit rate no further than this, at 95%.
  std::optional<double> binomial_margin;
};

// How many comparisons a gate makes. They share its chance of a false alarm.
struct ComparisonCount {
  std::size_t by_interval = 0;
  std::size_t in_pairs = 0;
};

class NoiseModel {
 public:
  // The chance that a gate fails on noise alone.
  static constexpr double kFalseAlarms = 0.005;

  NoiseModel(const Setting& old_scenario, const Setting& new_scenario, ComparisonCount count);

  // Takes rows of the summary.
  Noise of_cell(const StoredRow& before, const StoredRow& after);

  bool same_seed() const { return same_seed_; }
  bool replays() const { return replays_; }

 private:
  Widening widening(int batches);

  ComparisonCount count_;
  bool same_seed_;
  bool same_circumstances_;
  bool replays_;       // Both replay logs, with no generated queries.
  bool draws_events_;  // Either generates writes or restarts.
  int batches_;        // The fewer that either side's intervals rest on.
  std::map<int, Widening> widenings_;
};

}  // namespace lakesim
