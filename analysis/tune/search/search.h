// A local search over parameters, which knows nothing of caches and draws no random numbers. It
// moves each parameter of the best choice up and down in short trials, assumes that their effects
// add up, and gives a full trial to the combination that should then be best. When that stops
// helping, it takes smaller steps.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "analysis/tune/space/parameter.h"

namespace lakesim {

struct Score {
  double cost = 0;             // The objective, to be made small. Infinite if unknown.
  std::vector<double> excess;  // For each bound; it holds at 0 or less.

  double violation() const;

  // Meeting the bounds comes first. The cost must fall by more than `margin` of itself.
  bool beats(const Score& other, double margin = 0) const;
};

// A screening trial uses the first few replications of a full trial, and is scored by its point
// estimates. A full trial is scored by the unfavourable end of each confidence interval.
enum class Fidelity : std::uint8_t { screening, full };

// Scores several choices, perhaps in parallel. It should cache, as choices are asked for
// repeatedly.
using Scorer = std::function<std::vector<Score>(std::span<const Choice>, Fidelity)>;

// The share of the cost that moving one of the parameters by a factor of e must save. Without it, a
// parameter that hardly matters would drift to an extreme, at the expense of whatever the goal
// leaves free.
double price_of_distance(const std::vector<Parameter>& parameters);

class Search {
 public:
  // Starts from the best of `starts`, of which there must be one. `parameters` must outlive it.
  Search(const std::vector<Parameter>& parameters, Scorer scorer,
         const std::vector<Choice>& starts);

  // The first probes multiply and divide each parameter by `factor`.
  void descend(double factor, const std::function<void(double)>& on_progress = {});

  // Puts parameters back to their start, or on a rounder value, where that costs next to nothing.
  void tidy();

  const Choice& best() const { return best_; }

 private:
  struct Option {
    std::size_t level;
    Score effect;  // The difference from the best choice's score.
  };
  using Options =
      std::vector<std::vector<Option>>;  // By parameter. The first option changes nothing.

  Score score(const Choice& choice, Fidelity fidelity) const;
  std::vector<Score> scores(std::span<const Choice> choices, Fidelity fidelity) const;
  bool try_in_full(const Choice& choice);
  bool step(double radius);
  std::vector<std::size_t> probes_of(std::size_t parameter, double radius) const;
  void fill_in(std::size_t parameter, std::vector<Option>& options) const;
  Choice best_sum(const Options& options, Score& sum) const;

  const std::vector<Parameter>* parameters_;
  Scorer scorer_;
  Choice best_;
  Score best_score_;
};

}  // namespace lakesim
