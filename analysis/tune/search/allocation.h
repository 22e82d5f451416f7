// The best choice under a model whose quantities are sums of small terms. This is a knapsack
// problem with several budgets. It is solved by the method of multipliers, which gives each bound a
// price and lets each parameter take whichever of all its levels is then cheapest. Exchanges
// between two parameters then use up what is left of the budgets. It knows nothing of caches, and
// draws no random numbers.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "analysis/tune/search/search.h"

namespace lakesim {

struct AdditiveModel {
  // What a few parameters add to a few of the quantities.
  struct Term {
    struct Axis {
      std::size_t parameter = 0;
      std::vector<std::size_t> rows;  // By level. The rows of all axes add up to a row of `values`.
    };

    std::vector<Axis> axes;
    std::vector<std::size_t> quantities;
    std::vector<double> values;  // Each row has one for each of `quantities`.
  };

  struct Range {
    std::vector<std::size_t> levels;  // Those that may be chosen, rising. If none, it stays put.
    std::vector<double> surcharges;   // By level: a share of the cost, which breaks near ties.
  };

  // Whether each parameter that may move is at a level of its range.
  bool covers(const Choice& choice) const;

  std::vector<double> sums_at(const Choice& choice) const;

  std::size_t quantities = 0;
  std::vector<Term> terms;
  std::vector<Range> ranges;  // One for each parameter.

  // A parameter whose best level depends so much on the others that the problem has several local
  // optima. The others are solved for across its whole range.
  std::optional<std::size_t> pivot;
};

// Turns the sums of the quantities into a cost and into the excess over each bound.
using SumScorer = std::function<void(std::span<const double> sums, Score& score)>;

// The cheapest choice that meets the bounds, or else the one that comes closest.
Choice allocate(const AdditiveModel& model, const SumScorer& scorer, const Choice& start);

}  // namespace lakesim
