// Predicts a goal's score for any mix of TTLs from a profile, and finds the mix with the best.
#pragma once

#include <optional>
#include <vector>

#include "analysis/tune/judge.h"
#include "analysis/tune/search/profile.h"

namespace lakesim {

// Whether a profile can predict the target. Peaks, percentiles and planning times do not add up.
bool is_additive(const Target& target, const Cell& any);

class Forecast {
 public:
  // `reference` is what the judge compares the profile's runs with. With `other_freshness`, answers
  // are judged by that one of kOtherFreshness. `parameters` and `judge` must outlive the forecast.
  Forecast(const std::vector<Parameter>& parameters, const Profile& profile, const Judge& judge,
           const Measurement& reference, std::optional<std::size_t> other_freshness = {});

  // Shifts all predictions, so that the one for `choice`, which should cache little, becomes
  // `simulated`. That takes in what no account holds, such as races that need no cache.
  void anchor(const Choice& choice, const Score& simulated);

  // Makes the prediction for another choice `simulated`, which takes in joins, capacities and
  // confidence intervals. Harm is scaled, so that it still vanishes at the anchor. The rest is
  // shifted.
  void correct(const Choice& choice, const Score& simulated);

  // Takes over the corrections of a forecast for the same judge.
  void correct_like(const Forecast& other);

  // No parameter may go above its level in `highest` from now on.
  void limit_to(const Choice& highest);

  Score score_of(const Choice& choice) const;
  Choice best(const Choice& start) const;

 private:
  // How the sums of one bound's quantities give its excess.
  struct BoundTerms {
    double per_unit = 0;    // Of its metric.
    double per_answer = 0;  // That is spoilt.
    bool is_of_harm = false;

    // The corrections: the excess is `shift` plus `scale` times what the accounts give.
    double shift = 0;
    double scale = 1;
    double at_anchor = 0;  // What the accounts give there.
  };

  double excess_in_accounts(std::size_t bound, std::span<const double> sums) const;
  void score_sums(std::span<const double> sums, Score& score) const;

  const Judge* judge_;
  std::vector<BoundTerms> bounds_;
  double objective_sign_ = 1;
  bool predicts_objective_ = true;  // If not, it predicts the requests in its place.
  AdditiveModel model_;
  double cost_shift_ = 0;
};

// The model of one target alone, up to a constant. Requires that it is additive.
AdditiveModel model_of_target(const Profile& profile, const Target& target);

// Alternates between the forecast's best choice and a simulation that corrects the forecast. It
// stops once a choice meets the bounds and no other promises to save `worthwhile` of its cost.
// Returns the best that was simulated, which may be one of `known`. Those have been simulated
// already, and the first of them is the anchor.
Choice refine(Forecast& forecast, const std::vector<Choice>& known, const Scorer& scorer,
              double worthwhile);

}  // namespace lakesim
