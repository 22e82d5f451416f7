// Compares results with a goal. It gives scores during the search, and verdicts on the winner.
#pragma once

#include <string>
#include <vector>

#include "analysis/tune/search.h"
#include "analysis/tune/tune.h"

namespace lakesim {

class Judge {
 public:
  // The search keeps each value `caution` half-widths of its confidence interval inside its bound.
  Judge(const Goal& goal, const std::vector<Bound>& guards, double caution);

  // `start` is the starting policy on the same runs as `cell`.
  Score score(const Cell& cell, const Cell& start, Fidelity fidelity) const;
  std::vector<BoundVerdict> verdicts(const Cell& cell, const Cell& start) const;

  // The search then keeps further from each bound that did not hold.
  void learn_from(const std::vector<BoundVerdict>& verdicts);

 private:
  const Goal* goal_;
  std::vector<Bound> bounds_;  // The user's, then the guards.
  std::vector<int> failures_;
  double caution_;
};

// The frontier's second axis: the user's first bound on a metric other than the objective.
Bound trade_off_of(const Goal& goal, bool has_writes);

// Marks the trials that no other beats on both the objective and the trade-off, among those that
// keep the user's other bounds.
void mark_frontier(Tuning& tuning);

}  // namespace lakesim
