#include "analysis/tune/search/allocation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace lakesim {
namespace {

// The penalty on missing a bound starts low, so that parameters can pass each other, and grows with
// each round.
constexpr int kPricingRounds = 30;
constexpr double kFirstPenalty = 0.2;
constexpr double kPenaltyGrowth = 1.25;

constexpr std::size_t kPivotLevelsTried = 16;
constexpr std::size_t kMostExchangedParameters = 48;  // The work grows with their square.
constexpr int kMostExchanges = 6;

void add_term(const AdditiveModel::Term& term, const Choice& choice, double sign,
              std::span<double> sums) {
  std::size_t row = 0;
  for (const AdditiveModel::Term::Axis& axis : term.axes) {
    row += axis.rows[choice[axis.parameter]];
  }
  const double* values = &term.values[row * term.quantities.size()];
  for (std::size_t i = 0; i < term.quantities.size(); ++i) {
    sums[term.quantities[i]] += sign * values[i];
  }
}

class Allocator {
 public:
  Allocator(const AdditiveModel& model, const SumScorer& scorer, const Choice& start)
      : model_(&model), scorer_(&scorer), terms_of_(start.size()), best_(start) {
    for (const AdditiveModel::Term& term : model.terms) {
      for (const AdditiveModel::Term::Axis& axis : term.axes) {
        terms_of_[axis.parameter].push_back(&term);
      }
    }
    for (std::size_t parameter = 0; parameter < start.size(); ++parameter) {
      const std::vector<std::size_t>& levels = model.ranges[parameter].levels;
      if (!levels.empty()) {
        free_.push_back(parameter);
        best_[parameter] = levels[position_in(levels, start[parameter])];
      }
    }
  }

  Choice solve() {
    const Choice start = best_;
    go_to(start);
    price_bounds(std::nullopt);
    if (model_->pivot) {
      const std::vector<std::size_t>& levels = model_->ranges[*model_->pivot].levels;
      for (std::size_t i = 1; i <= kPivotLevelsTried && !levels.empty(); ++i) {
        go_to(start);
        set(*model_->pivot, levels[(levels.size() - 1) * i / kPivotLevelsTried]);
        price_bounds(model_->pivot);
      }
    }
    for (int exchange = 0; exchange < kMostExchanges; ++exchange) {
      const Choice before = best_;
      go_to(before);
      use_up_budgets();
      if (free_.size() <= kMostExchangedParameters) {
        exchange_in_pairs();
      }
      if (best_ == before) {
        break;
      }
    }
    return best_;
  }

 private:
  // How far the bounds are missed, and then the cost.
  using Rank = std::pair<double, double>;

  static std::size_t position_in(const std::vector<std::size_t>& levels, std::size_t level) {
    const auto position = std::ranges::lower_bound(levels, level) - levels.begin();
    return std::min(static_cast<std::size_t>(position), levels.size() - 1);
  }

  void go_to(const Choice& choice) {
    choice_ = choice;
    sums_ = model_->sums_at(choice);
    surcharge_ = 0;
    for (const std::size_t parameter : free_) {
      surcharge_ += model_->ranges[parameter].surcharges[choice[parameter]];
    }
  }

  void set(std::size_t parameter, std::size_t level) {
    for (const AdditiveModel::Term* term : terms_of_[parameter]) {
      add_term(*term, choice_, -1, sums_);
    }
    const std::vector<double>& surcharges = model_->ranges[parameter].surcharges;
    surcharge_ += surcharges[level] - surcharges[choice_[parameter]];
    choice_[parameter] = level;
    for (const AdditiveModel::Term* term : terms_of_[parameter]) {
      add_term(*term, choice_, 1, sums_);
    }
  }

  // Scores the present choice, and remembers it if it is the best so far.
  Rank rank() {
    constexpr double kRoundingError = 1e-9;
    (*scorer_)(sums_, score_);
    score_.cost += std::abs(score_.cost) * surcharge_;
    double missed = 0;
    for (const double excess : score_.excess) {
      missed += excess > kRoundingError ? excess : 0;
    }
    if (missed < best_rank_.first - kRoundingError ||
        (missed <= best_rank_.first &&
         score_.cost + kRoundingError * std::abs(score_.cost) < best_rank_.second)) {
      best_rank_ = {missed, score_.cost};
      best_ = choice_;
    }
    return {missed, score_.cost};
  }

  // Moves one parameter to the level with the least `measure`. It looks across the whole range in
  // strides, and then at each level near the best of those.
  template <class Measure>
  void move_to_least(std::size_t parameter, Measure measure) {
    const std::vector<std::size_t>& levels = model_->ranges[parameter].levels;
    std::size_t best = position_in(levels, choice_[parameter]);
    auto least = measure();
    const auto look_at = [&](std::size_t position) {
      set(parameter, levels[position]);
      if (const auto found = measure(); found < least) {
        least = found;
        best = position;
      }
    };
    const auto stride = static_cast<std::size_t>(std::ceil(std::sqrt(levels.size() / 2.0)));
    for (std::size_t position = 0; position < levels.size(); position += stride) {
      look_at(position);
    }
    look_at(levels.size() - 1);
    const std::size_t last = std::min(best + stride, levels.size());
    for (std::size_t position = best - std::min(best, stride - 1); position < last; ++position) {
      look_at(position);
    }
    set(parameter, levels[best]);
  }

  // The method of multipliers (Hestenes and Powell, 1969), with one parameter moved at a time.
  void price_bounds(std::optional<std::size_t> held) {
    rank();
    std::vector<double> prices(score_.excess.size());
    double penalty = kFirstPenalty;
    double scale = std::max(std::abs(score_.cost), std::numeric_limits<double>::min());
    const auto priced_cost = [&] {
      double cost = rank().second / scale;
      for (std::size_t i = 0; i < prices.size(); ++i) {
        const double price = std::max(0.0, prices[i] + penalty * score_.excess[i]);
        cost += price * price / (2 * penalty);
      }
      return cost;
    };
    for (int round = 0; round < kPricingRounds; ++round) {
      for (const std::size_t parameter : free_) {
        if (parameter != held) {
          move_to_least(parameter, priced_cost);
        }
      }
      rank();
      for (std::size_t i = 0; i < prices.size(); ++i) {
        prices[i] = std::max(0.0, prices[i] + penalty * score_.excess[i]);
      }
      scale = std::max(std::abs(score_.cost), scale / 10);
      penalty *= kPenaltyGrowth;
    }
    use_up_budgets(held);
  }

  void use_up_budgets(std::optional<std::size_t> held = std::nullopt) {
    for (const std::size_t parameter : free_) {
      if (parameter != held) {
        move_to_least(parameter, [&] { return rank(); });
      }
    }
  }

  // Nudges each parameter in turn, and lets each other one make up for it.
  void exchange_in_pairs() {
    for (const std::size_t nudged : free_) {
      const std::vector<std::size_t>& levels = model_->ranges[nudged].levels;
      for (const std::ptrdiff_t step : {-1, 1, -6, 6}) {
        go_to(best_);
        const auto position =
            static_cast<std::ptrdiff_t>(position_in(levels, choice_[nudged])) + step;
        if (position < 0 || position >= std::ssize(levels)) {
          continue;
        }
        set(nudged, levels[position]);
        for (const std::size_t other : free_) {
          if (const std::size_t level = choice_[other]; other != nudged) {
            move_to_least(other, [&] { return rank(); });
            set(other, level);
          }
        }
      }
    }
  }

  const AdditiveModel* model_;
  const SumScorer* scorer_;
  std::vector<std::vector<const AdditiveModel::Term*>> terms_of_;  // By parameter.
  std::vector<std::size_t> free_;                                  // The parameters that may move.

  Choice choice_;
  std::vector<double> sums_;
  double surcharge_ = 0;
  Score score_;

  Choice best_;
  Rank best_rank_{std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
};

}  // namespace

bool AdditiveModel::covers(const Choice& choice) const {
  for (std::size_t parameter = 0; parameter < choice.size(); ++parameter) {
    const std::vector<std::size_t>& levels = ranges[parameter].levels;
    if (!levels.empty() && !std::ranges::binary_search(levels, choice[parameter])) {
      return false;
    }
  }
  return true;
}

std::vector<double> AdditiveModel::sums_at(const Choice& choice) const {
  std::vector<double> sums(quantities);
  for (const Term& term : terms) {
    add_term(term, choice, 1, sums);
  }
  return sums;
}

Choice allocate(const AdditiveModel& model, const SumScorer& scorer, const Choice& start) {
  return Allocator(model, scorer, start).solve();
}

}  // namespace lakesim
