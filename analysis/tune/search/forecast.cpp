#include "analysis/tune/search/forecast.h"

#include <algorithm>
#include <cmath>

#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

// The objective comes first. Each bound then has these four.
enum BoundQuantity : std::uint8_t { kValue, kSeen, kVariance, kAtRandom, kOfEachBound };

// Under the default goal, these shares of the cost decide between choices that are nearly tied: for
// each factor of e in a TTL, and for a value that is not round.
constexpr double kSurchargeOnLength = 0.00002;
constexpr double kSurchargeOnOddValue = 0.0005;

constexpr int kMostRefinements = 8;

// The target's rate of spoilt answers, or that which it is the rest of.
Quantity harm_rate(const Target& target, HarmKind harm, bool with_background, const Cell& any) {
  const double queries = std::max(1.0, target.row_in(any)["queries"].value.value_or(1));
  return {[=, part = part_of(target, any)](const Measurement& run, const Account& account) {
            const HarmCount count = run.ledger.count(account, harm, part);
            return (count.seen + (with_background ? count.background : 0)) / queries;
          },
          true};
}

Quantity harm_count(const Target& target, HarmKind harm, double HarmCount::* counted,
                    const Cell& any) {
  return {[=, part = part_of(target, any)](const Measurement& run, const Account& account) {
            return run.ledger.count(account, harm, part).*counted;
          },
          true};
}

Quantity share_of_total(const Target& target, const Measurement& any) {
  const Formula& formula = formulas()[target.metric];
  const std::optional<std::uint32_t> group = part_of(target, any).group;
  Tally whole;
  for (std::uint32_t each = 0; each < any.ledger.groups.size(); ++each) {
    for (const Ledger::Entry& entry : any.ledger.groups[each]) {
      whole += group.value_or(each) == each ? entry.totals : Tally();
    }
  }
  whole[Count::seconds] = to_seconds(any.period.length) * any.replications;
  const double per = formula.per != nullptr ? formula.per(whole) : 1;
  return {[=, sum = formula.sum](const Measurement& run, const Account& account) {
    const bool counts = per > 0 && group.value_or(account.group) == account.group;
    return counts ? sum(run.ledger.groups[account.group][account.tier].totals) / per : 0;
  }};
}

// Where a join takes the strictest of its tables' TTLs, a short TTL for one group also costs the
// tables that it is joined to. Those are taken to be a fair sample of all tables.
Quantity with_cost_to_joined_tables(const Quantity& own, const Cell& any) {
  double reads = 0;
  for (const Row& group : any.tables) {
    reads += group["queries"].value.value_or(0);
  }
  // Each further group that a query reads is a partner for the first, and has that as its own.
  const double partners_per_read = 2 * (1 - any.summary["queries"].value.value_or(0) / reads);
  return {[=](const Measurement& run, const Account& account) {
    double of_others = 0;
    for (std::uint32_t group = 0; group < run.ledger.groups.size(); ++group) {
      of_others += group != account.group ? own.part(run, {group, account.tier}) : 0;
    }
    const double share = run.tables[account.group]["queries"].value.value_or(0) / reads;
    return own.part(run, account) + partners_per_read * share * of_others;
  }};
}

Quantity nothing() {
  return {[](const Measurement& /*run*/, const Account& /*account*/) { return 0.0; }};
}

// A rate such as `acceptable_rate` falls as its quantity rises.
double direction_of(const Target& target) {
  return formulas()[target.metric].counts_the_others ? -1 : 1;
}

void add_surcharges(AdditiveModel& model, const std::vector<Parameter>& parameters,
                    const Goal& goal) {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::vector<Level>& levels = parameters[i].levels;
    std::ranges::transform(levels, model.ranges[i].surcharges.begin(), [&](const Level& level) {
      const double distance = std::abs(level.position - levels[parameters[i].start].position);
      return (goal.is_default ? kSurchargeOnLength * level.position
                              : price_of_distance(parameters) * distance) +
             (level.is_round ? 0 : kSurchargeOnOddValue);
    });
  }
}

}  // namespace

bool is_additive(const Target& target, const Cell& any) {
  const Metric& metric = target.declared();
  return harm_of(target) ||
         (formulas()[target.metric].sum != nullptr && (metric.files & Metric::kTiers) != 0 &&
          metric.unit != Metric::Unit::seconds && !part_of(target, any).stream);
}

AdditiveModel model_of_target(const Profile& profile, const Target& target) {
  const std::optional<HarmKind> harm = harm_of(target);
  AdditiveModel model =
      profile.model_of(std::vector{harm ? harm_rate(target, *harm, false, profile.first_run())
                                        : share_of_total(target, profile.first_run())});
  for (AdditiveModel::Term& term : model.terms) {
    for (double& value : term.values) {
      value *= direction_of(target);
    }
  }
  return model;
}

Forecast::Forecast(const std::vector<Parameter>& parameters, const Profile& profile,
                   const Judge& judge, const Measurement& reference,
                   std::optional<std::size_t> other_freshness)
    : judge_(&judge) {
  const Measurement& any = profile.first_run();
  const auto harm_in = [&](const Target& target) {
    const std::optional<HarmKind> harm = harm_of(target);
    return other_freshness && harm == HarmKind::unacceptable ? unacceptable_at(*other_freshness)
                                                             : harm;
  };
  const auto value_of = [&](const Target& target, bool with_background) {
    const std::optional<HarmKind> harm = harm_in(target);
    return harm                       ? harm_rate(target, *harm, with_background, any)
           : is_additive(target, any) ? share_of_total(target, any)
                                      : nothing();
  };
  // An objective that does not add up, such as planning time, mostly moves with the requests.
  const Goal& goal = judge.goal();
  const bool is_known = is_additive(goal.objective, any);
  std::vector<Quantity> quantities{
      value_of(is_known ? goal.objective : Target{metric_index("requests_per_s")}, false)};
  objective_sign_ = is_known ? direction_of(goal.objective) * (goal.maximizes ? -1 : 1) : 1;
  predicts_objective_ = is_known;
  if (!quantities.front().is_harm &&
      std::ranges::any_of(parameters, &Parameter::binds_joined_tables)) {
    quantities.front() = with_cost_to_joined_tables(quantities.front(), any);
  }

  for (std::size_t i = 0; i < judge.bounds().size(); ++i) {
    const Bound bound = judge.bound_in_search(i, reference);
    const Target& target = bound.target;
    const double per_unit = (bound.excess(1) - bound.excess(0)) * direction_of(target);
    bounds_.push_back({per_unit, per_unit / std::max(1.0, *target.row_in(any)["queries"].value),
                       harm_of(target).has_value()});
    quantities.push_back(value_of(target, counts_background(bound)));
    for (const auto counted : {&HarmCount::seen, &HarmCount::variance, &HarmCount::at_random}) {
      quantities.push_back(bound.is_default ? harm_count(target, *harm_in(target), counted, any)
                                            : nothing());
    }
  }
  model_ = profile.model_of(quantities);
  add_surcharges(model_, parameters, goal);
}

double Forecast::excess_in_accounts(std::size_t bound, std::span<const double> sums) const {
  const double* own = &sums[1 + bound * kOfEachBound];
  return bounds_[bound].per_unit * own[kValue] +
         bounds_[bound].per_answer *
             judge_->margin(bound, {own[kSeen], own[kVariance], own[kAtRandom]});
}

void Forecast::score_sums(std::span<const double> sums, Score& score) const {
  score.cost = objective_sign_ * sums.front() + cost_shift_;
  score.excess.resize(bounds_.size());
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    score.excess[i] = bounds_[i].shift + bounds_[i].scale * excess_in_accounts(i, sums);
  }
}

Score Forecast::score_of(const Choice& choice) const {
  Score score;
  score_sums(model_.sums_at(choice), score);
  return score;
}

void Forecast::anchor(const Choice& choice, const Score& simulated) {
  const std::vector<double> sums = model_.sums_at(choice);
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    bounds_[i].at_anchor = excess_in_accounts(i, sums);
  }
  correct(choice, simulated);
}

void Forecast::correct(const Choice& choice, const Score& simulated) {
  // Less harm than this, as a share of its bound, is too little to scale.
  constexpr double kLeastScaled = 0.01;
  // One run that shows far less harm than the profile did may have been lucky.
  constexpr double kLeastScale = 0.2;
  const std::vector<double> sums = model_.sums_at(choice);
  const Score predicted = score_of(choice);
  if (predicts_objective_ && std::isfinite(simulated.cost)) {
    cost_shift_ += simulated.cost - predicted.cost;
  }
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    BoundTerms& bound = bounds_[i];
    const double error = simulated.excess[i] - predicted.excess[i];
    const double added = excess_in_accounts(i, sums) - bound.at_anchor;
    if (!std::isfinite(error)) {
      continue;
    }
    if (bound.is_of_harm && added > kLeastScaled) {
      const double scale = std::max(kLeastScale, bound.scale + error / added);
      bound.shift -= (scale - bound.scale) * bound.at_anchor;
      bound.scale = scale;
    } else {
      bound.shift += error;
    }
  }
}

void Forecast::correct_like(const Forecast& other) {
  bounds_ = other.bounds_;
  cost_shift_ = other.cost_shift_;
}

void Forecast::limit_to(const Choice& highest) {
  for (std::size_t i = 0; i < highest.size(); ++i) {
    std::erase_if(model_.ranges[i].levels, [&](std::size_t level) { return level > highest[i]; });
  }
}

Choice Forecast::best(const Choice& start) const {
  return allocate(
      model_, [this](std::span<const double> sums, Score& score) { score_sums(sums, score); },
      start);
}

Choice refine(Forecast& forecast, const std::vector<Choice>& known, const Scorer& scorer,
              double worthwhile) {
  const std::vector<Score> scores = scorer(known, Fidelity::full);
  forecast.anchor(known.front(), scores.front());
  std::size_t first_best = 0;
  for (std::size_t i = 1; i < known.size(); ++i) {
    first_best = scores[i].beats(scores[first_best]) ? i : first_best;
  }
  Choice best = known[first_best];
  Score best_score = scores[first_best];
  std::vector<Choice> tried;
  int misses = 0;
  for (int round = 0; round < kMostRefinements; ++round) {
    const Choice choice = forecast.best(tried.empty() ? known.back() : tried.back());
    const double cost = forecast.score_of(choice).cost;
    const bool is_promising = round == 0 || best_score.violation() > 0 ||
                              cost + worthwhile * std::abs(cost) < forecast.score_of(best).cost;
    if (!is_promising || std::ranges::find(tried, choice) != tried.end()) {
      break;
    }
    tried.push_back(choice);
    Score score = scorer({&choice, 1}, Fidelity::full).front();
    if (score.beats(best_score)) {
      best = choice;
      best_score = score;
    }
    // A run's harm is not quite smooth in the TTL. So after each miss, the next choice aims further
    // inside the bounds.
    constexpr double kStepInside = 0.02;
    misses += score.violation() > 0 ? 1 : 0;
    for (double& excess : score.excess) {
      excess += misses * kStepInside * (excess > 0 ? misses : 1);
    }
    forecast.correct(choice, score);
  }
  return best;
}

}  // namespace lakesim
