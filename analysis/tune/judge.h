// Holds results against a goal: as scores while searching, and as verdicts when confirming.
#pragma once

#include <string>
#include <vector>

#include "analysis/tune/search.h"
#include "analysis/tune/tune.h"

namespace lakesim {

class Judge {
 public:
  // `caution` is how many times its interval's reach a search keeps between a value and its bound.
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

// What the frontier sets against the objective: the first bound of the user's on another metric.
Bound trade_off_of(const Goal& goal, bool has_writes);

// Marks the trials that no other beats on both the objective and the trade-off, among those that
// keep the user's other bounds.
void mark_frontier(Tuning& tuning);

}  // namespace lakesim
