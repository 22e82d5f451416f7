// A search over parameters that knows nothing of caches. Around the best choice so far it probes
// each parameter up and down with short trials, takes their effects to add up, and tries in full
// what that picture says is best. When that stops helping it looks closer. It draws no random
// numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "analysis/tune/parameter.h"

namespace lakesim {

struct Score {
  double cost = 0;             // The objective, to be made small. Infinite if unknown.
  std::vector<double> excess;  // For each bound; it holds at 0 or less.

  double violation() const;

  // Meeting the bounds comes first. The cost must fall by more than `margin` of itself.
  bool beats(const Score& other, double margin = 0) const;
};

// A glance uses the first few of the replications that a full trial does, and gives plain values.
// A full trial gives each bound's unfavourable end.
enum class Fidelity : std::uint8_t { screening, full };

// Scores several choices, which may be done at once. It is asked for the same one many times.
using Scorer = std::function<std::vector<Score>(std::span<const Choice>, Fidelity)>;

class Search {
 public:
  // Starts from the best of `seeds`, of which there must be one. `parameters` must outlive it.
  Search(const std::vector<Parameter>& parameters, Scorer scorer, const std::vector<Choice>& seeds);

  // The first probes multiply and divide each parameter by `factor`.
  void descend(double factor, const std::function<void(double)>& on_progress = {});

  // Puts parameters back to their start, or on a rounder value, where that costs next to nothing.
  void tidy();

  const Choice& best() const { return best_; }

 private:
  struct Option {
    std::size_t level;
    Score effect;  // Less that of the best choice.
  };
  using Options = std::vector<std::vector<Option>>;  // By parameter. The first is to stay.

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
