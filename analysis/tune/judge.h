// Compares results with a goal. It gives scores during the search, and verdicts on the winner.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/tune/search/search.h"
#include "analysis/tune/trials.h"

namespace lakesim {

struct BoundVerdict {
  Bound bound;                  // With the limit that applied.
  std::optional<double> worst;  // The value that was compared with the limit.
  bool holds = false;
};

// Whether the answers that background changes are expected to spoil count towards the bound.
bool counts_background(const Bound& bound);

// The share of the target's queries that those changes are expected to spoil in its way.
double background_share(const Target& target, const Measurement& measured);

class Judge {
 public:
  // `added` are the guards, or the default bounds. The search keeps each value of the user's bounds
  // `caution` half-widths of its confidence interval inside the limit. `goal` must outlive it.
  Judge(const Goal& goal, const std::vector<Bound>& added, double caution);

  const Goal& goal() const { return *goal_; }
  const std::vector<Bound>& bounds() const { return bounds_; }

  // `reference` is the policy that guards compare with, on the same runs as `measured`.
  Score score(const Measurement& measured, const Measurement& reference, Fidelity fidelity) const;
  std::vector<BoundVerdict> verdicts(const Measurement& measured,
                                     const Measurement& reference) const;

  // One of bounds(), with the limit that the search keeps to.
  Bound bound_in_search(std::size_t index, const Measurement& reference) const;

  // How many more spoilt answers than a run showed the search allows for, because other weeks will
  // have other luck. It is 0 for a bound that is judged by its confidence interval.
  double margin(std::size_t index, const HarmCount& count) const;

  // The search then keeps further from each bound that did not hold.
  void learn_from(const std::vector<BoundVerdict>& verdicts);

  // For a search on the very runs that gave the verdicts. It then keeps a margin only from the
  // default bounds that did not hold.
  void trust_what_held(const std::vector<BoundVerdict>& verdicts);

 private:
  std::optional<double> cautious_value(std::size_t index, const Measurement& measured,
                                       Fidelity fidelity) const;

  const Goal* goal_;
  std::vector<Bound> bounds_;  // The user's, then the added ones.
  std::vector<int> failures_;
  std::vector<bool> keeps_margin_;  // For each default bound.
  double caution_;
};

}  // namespace lakesim
