#include "analysis/tune/judge.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lakesim {
namespace {

constexpr double kUnmeasured = std::numeric_limits<double>::infinity();

// The margin of a default bound, in standard deviations of its count of spoilt answers.
constexpr double kDeviations = 1.5;

// The expectation that writes come at random times counts for as much as this many spoilt answers.
constexpr double kWeightOfRandomTiming = 30;

// Rows may be lost no more often than without a cache. A guard tolerates one query, so with this
// weight the search takes no choice that is expected to lose rows in a millionth of one.
constexpr double kWeightOfLostRows = 1e6;

double queries_of(const Target& target, const Cell& cell) {
  return target.row_in(cell)["queries"].value.value_or(0);
}

// `value`, moved towards the wrong side of the bound.
double worsened(const Bound& bound, double value, double by) {
  return bound.is_upper ? value + by : value - by;
}

double worsened_by_queries(const Bound& bound, double value, double queries, const Cell& cell) {
  const double all = queries_of(bound.target, cell);
  return worsened(bound, value, all > 0 ? queries / all : 0);
}

// Of a guard or a default bound. A group that no query reads has no spoilt answers.
std::optional<double> expected_rate(const Bound& bound, const Measurement& measured) {
  if (measured.overloaded) {
    return std::nullopt;
  }
  return worsened(bound, bound.target.value_in(measured).value_or(bound.is_upper ? 0 : 1),
                  counts_background(bound) ? background_share(bound.target, measured) : 0);
}

// Of a bound that the user gave.
std::optional<double> end_of_interval(const Bound& bound, const Measurement& measured,
                                      double reach) {
  const std::optional<double> worst = bound.worst_in(measured, reach);
  return worst && counts_background(bound)
             ? worsened(bound, *worst, background_share(bound.target, measured))
             : worst;
}

// The bound, given that the reference has `rate`. Two policies meet the same queries and writes,
// but a few milliseconds more of planning can put a query on the other side of a write. So a limit
// that comes from the reference allows this many `queries` more, plus this `share` of its spoilt
// ones.
Bound with_reference(Bound bound, std::optional<double> rate, const Cell& reference, double share,
                     double queries) {
  if (bound.is_guard || (bound.is_default && rate && bound.excess(*rate) > 0)) {
    const double spoilt = bound.is_upper ? rate.value_or(0) : 1 - *rate;
    bound.limit = worsened_by_queries(bound, worsened(bound, rate.value_or(0), share * spoilt),
                                      queries, reference);
  }
  return bound;
}

}  // namespace

bool counts_background(const Bound& bound) {
  const std::optional<HarmKind> harm = harm_of(bound.target);
  return !bound.is_guard && ((harm == HarmKind::unacceptable && !bound.is_upper) ||
                             (harm == HarmKind::failed && bound.is_upper));
}

double background_share(const Target& target, const Measurement& measured) {
  const double queries = queries_of(target, measured);
  return queries > 0 && !measured.ledger.groups.empty()
             ? measured.ledger.count(*harm_of(target), part_of(target, measured)).background /
                   queries
             : 0;
}

Judge::Judge(const Goal& goal, const std::vector<Bound>& added, double caution)
    : goal_(&goal), bounds_(goal.bounds), caution_(caution) {
  bounds_.insert(bounds_.end(), added.begin(), added.end());
  failures_.resize(bounds_.size());
  keeps_margin_.resize(bounds_.size(), true);
}

double Judge::margin(std::size_t index, const HarmCount& count) const {
  const Bound& bound = bounds_[index];
  if (!bound.is_default) {
    return 0;
  }
  if (bound.is_guard) {
    return kWeightOfLostRows * count.at_random;
  }
  if (!keeps_margin_[index]) {
    return 0;
  }
  // A run may show less harm than the same writes would do at random times. That can be luck, or
  // because the writes avoid the reads. The run is believed as far as its size bears that out.
  // Once far more than kWeightOfRandomTiming answers were at stake, a gap cannot be luck.
  const double size = count.at_random / kWeightOfRandomTiming;
  const double doubt = 1 / ((1 + size) * std::max(1.0, size * size));
  const double unseen = std::max(0.0, count.at_random - count.seen) * doubt;
  return unseen + kDeviations * std::sqrt(std::max(0.0, count.variance + unseen));
}

std::optional<double> Judge::cautious_value(std::size_t index, const Measurement& measured,
                                            Fidelity fidelity) const {
  const Bound& bound = bounds_[index];
  if (!bound.is_guard && !bound.is_default) {
    return end_of_interval(bound, measured,
                           fidelity == Fidelity::full ? caution_ * (1 + failures_[index]) : 0);
  }
  const std::optional<double> rate = expected_rate(bound, measured);
  if (!rate || !bound.is_default) {
    return rate;
  }
  const HarmCount count =
      measured.ledger.count(*harm_of(bound.target), part_of(bound.target, measured));
  return worsened_by_queries(bound, *rate, margin(index, count), measured);
}

Bound Judge::bound_in_search(std::size_t index, const Measurement& reference) const {
  const Bound& bound = bounds_[index];
  return with_reference(bound, cautious_value(index, reference, Fidelity::full), reference,
                        bound.is_default ? 0 : -0.1 * failures_[index], 1);
}

Score Judge::score(const Measurement& measured, const Measurement& reference,
                   Fidelity fidelity) const {
  const std::optional<double> objective = goal_->objective.value_in(measured);
  Score score{!objective ? kUnmeasured : goal_->maximizes ? -*objective : *objective};
  // For a rate near 100%, a gain is measured against the distance that is left to 100%.
  if (objective && goal_->maximizes && goal_->objective.declared().unit == Metric::Unit::fraction) {
    score.cost += 1;
  }
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    const Bound bound = bound_in_search(i, reference);
    const std::optional<double> value = cautious_value(i, measured, fidelity);
    const bool is_share = bound.target.declared().unit == Metric::Unit::fraction;
    const double spare =
        bound.is_guard || bound.limit == 0 ? 0 : (is_share ? 0.2 : 0.05) * failures_[i];
    score.excess.push_back(value ? bound.excess(*value) + spare : kUnmeasured);
  }
  return score;
}

std::vector<BoundVerdict> Judge::verdicts(const Measurement& measured,
                                          const Measurement& reference) const {
  std::vector<BoundVerdict> verdicts;
  for (const Bound& bound : bounds_) {
    const bool is_users = !bound.is_guard && !bound.is_default;
    const std::optional<double> worst =
        is_users ? end_of_interval(bound, measured, 1) : expected_rate(bound, measured);
    const std::optional<double> rate = is_users ? std::nullopt : expected_rate(bound, reference);
    const Bound allowed = with_reference(bound, rate, reference, 0.01, 2);
    verdicts.push_back({with_reference(bound, rate, reference, 0, 0), worst,
                        worst && allowed.excess(*worst) <= 0});
  }
  return verdicts;
}

void Judge::learn_from(const std::vector<BoundVerdict>& verdicts) {
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    failures_[i] += verdicts[i].holds ? 0 : 1;
  }
}

void Judge::trust_what_held(const std::vector<BoundVerdict>& verdicts) {
  caution_ = 1;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    keeps_margin_[i] = !verdicts[i].holds;
  }
}

}  // namespace lakesim
