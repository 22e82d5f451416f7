#include "analysis/diff/worsening.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <string_view>

#include "experiment/statistics/intervals.h"
#include "experiment/statistics/metrics.h"

namespace lakesim {
namespace {

constexpr double kRoundingInCsv = 1e-10;

bool lower_is_better(std::size_t metric) {
  return metrics()[metric].better == Metric::Better::lower;
}

// How far the interval goes up or down from the value.
double margin_of(const Estimate& estimate, bool upwards) {
  const auto [low, high] = *estimate.interval;
  if (*estimate.value < low || *estimate.value > high) {
    return (high - low) / 2;
  }
  return upwards ? high - *estimate.value : *estimate.value - low;
}

// The logarithm of the factor by which the interval reaches above the value.
double log_margin(const Estimate& estimate) {
  return estimate.interval && estimate.value > 0
             ? std::log1p(margin_of(estimate, true) / *estimate.value)
             : std::numeric_limits<double>::infinity();
}

// The estimate whose interval shows the noise of `own`. A row without any intervals, as from
// `predict`, is taken to be as noisy as the other row.
const Estimate& with_interval(std::size_t metric, const Row& own, const Row& other) {
  const bool has_intervals =
      std::ranges::any_of(own.estimates, [](const Estimate& each) { return !!each.interval; });
  return (has_intervals ? own : other).estimates[metric];
}

// An interval from replications or blocks is symmetric, unless it was cut off at 0 or 1. One from
// a count of incidents is not.
bool comes_from_counts(const Estimate& rate) {
  const auto [low, high] = *rate.interval;
  const bool is_cut_off = (low == 0 || high == 1) && *rate.value != 0 && *rate.value != 1;
  return !is_cut_off && std::abs(margin_of(rate, true) - margin_of(rate, false)) > kRoundingInCsv;
}

// For a rate of wrong answers. Only the old results set the limit: more harm makes the new
// interval wider, and that must not excuse it. On the arcsine scale, a rate's noise does not depend
// on its size, and a rate near 1 is treated like its complement.
bool passes_limit_on_harm(std::size_t metric, const Row& before, const Row& after,
                          const Noise& noise) {
  const Estimate& known = with_interval(metric, before, after);
  if (!known.interval) {
    return false;
  }
  const auto angle = [](double rate) { return std::asin(std::sqrt(std::clamp(rate, 0.0, 1.0))); };
  const bool up = lower_is_better(metric);
  const double worse_end = *known.value + (up ? margin_of(known, true) : -margin_of(known, false));
  const double margin = std::abs(angle(worse_end) - angle(*known.value));

  const std::string_view volume = before["queries"].value ? "queries" : "lookups";
  const double times_shorter = before[volume].value > 0 && after[volume].value > 0
                                   ? *before[volume].value / *after[volume].value
                                   : 1;
  const double widening =
      comes_from_counts(known) ? noise.widening.of_counts : noise.widening.of_one_run;
  return std::abs(angle(*after.estimates[metric].value) - angle(*before.estimates[metric].value)) >
         widening * margin * std::sqrt(1 + times_shorter);
}

// For any other metric that has an interval.
bool passes_intervals(std::size_t metric, const Row& before, const Row& after, const Noise& noise) {
  const Estimate& first = with_interval(metric, before, after);
  const Estimate& second = with_interval(metric, after, before);
  if (!first.interval || !second.interval || !first.value || !second.value) {
    return false;
  }
  const double from = *gated_value(before, metric);
  const double to = *gated_value(after, metric);
  const bool up = lower_is_better(metric);
  // Noise grows with a value. What counts is the noise that the new run would have at the old one.
  const double shrink = from > 0 && to > from ? from / to : 1;
  double margin = std::hypot(margin_of(first, up), shrink * margin_of(second, !up));

  const Gating& gating = gatings()[metric];
  if (gating.binomial_in_replays && noise.binomial_margin) {
    margin = std::min(margin, *noise.binomial_margin);
  }
  double allowed = noise.widening.of_two_runs * margin;
  if (!gating.age_of.empty()) {
    // The mean age in a few incidents says little about its own spread, so use that of their rate.
    constexpr double kNoiseOfFewIncidents = 0.25;
    const double of_rate =
        std::hypot(log_margin(before[gating.age_of]), log_margin(after[gating.age_of]));
    if (of_rate > kNoiseOfFewIncidents) {
      allowed = std::max(allowed, *first.value * std::expm1(noise.widening.of_two_runs * of_rate));
    }
  }
  return std::abs(to - from) > allowed;
}

// The sign test: if nothing had changed, each part would be as likely to get better as worse.
bool is_worse_in_pairs(std::size_t metric, const Row& before, const Row& after,
                       const Noise& noise) {
  const std::vector<float>& from = before.estimates[metric].parts;
  const std::vector<float>& to = after.estimates[metric].parts;
  if (!noise.same_queries || from.size() != to.size()) {
    return false;
  }
  const bool more_is_worse = formulas()[metric].risk || lower_is_better(metric);
  int worse = 0;
  int better = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (to[i] != from[i]) {
      ++((to[i] > from[i]) == more_is_worse ? worse : better);
    }
  }
  const double chance = sign_test(worse, better);
  // Once its cause is clearly worse, the value is no longer one suspect among hundreds.
  const std::string_view cause = gatings()[metric].usual_cause;
  return chance < noise.paired_significance ||
         (chance < NoiseModel::kFalseAlarms && !cause.empty() &&
          is_clearly_worse(metric_index(cause), before, after, noise, 0));
}

// For a maximum, peak, percentile or count, which has no interval.
bool is_confirmed_by_proxy(std::size_t metric, const Row& before, const Row& after,
                           const Noise& noise) {
  const Gating& gating = gatings()[metric];
  const double jump = *gated_value(before, metric) * gating.jump_factor + gating.jump_margin;
  if (jump > 0) {
    const double slack = noise.widening.of_two_runs * std::numbers::sqrt2 *
                         log_margin(before[gating.proxies.front()]);
    if (*gated_value(after, metric) > jump * std::exp(slack)) {
      return true;
    }
  }
  return std::ranges::any_of(gating.proxies, [&](std::string_view name) {
    return !name.empty() && is_clearly_worse(metric_index(name), before, after, noise, 0);
  });
}

}  // namespace

std::optional<double> gated_value(const Row& row, std::size_t metric) {
  const std::string_view rate = gatings()[metric].age_of;
  const std::optional<double>& value = row.estimates[metric].value;
  return !value && !rate.empty() && row[rate].value == 0 ? 0 : value;
}

bool is_judged_by_complement(const Metric& metric, double value) {
  return metric.unit == Metric::Unit::fraction && value > 0.5;
}

bool exceeds_tolerance(std::size_t metric, const Row& before, const Row& after, double tolerance) {
  std::optional<double> from = gated_value(before, metric);
  const std::optional<double> to = gated_value(after, metric);
  if (!from || !to) {
    return false;
  }
  const Formula& formula = formulas()[metric];
  if (formula.sum != nullptr && formula.per == nullptr && before["queries"].value > 0 &&
      after["queries"].value) {  // A total grows with the run.
    *from *= *after["queries"].value / *before["queries"].value;
  }
  const double size = is_judged_by_complement(metrics()[metric], *from) ? 1 - *from : *from;
  const double worsening = lower_is_better(metric) ? *to - *from : *from - *to;
  return worsening > std::max(tolerance * std::abs(size), kRoundingInCsv * std::abs(*from));
}

bool is_clearly_worse(std::size_t metric, const Row& before, const Row& after, const Noise& noise,
                      double tolerance) {
  if (!exceeds_tolerance(metric, before, after, tolerance)) {
    return false;
  }
  const Formula& formula = formulas()[metric];
  if ((formula.needs & Formula::kWrites) != 0 ? noise.same_writes : noise.same_loads) {
    return true;
  }
  if (!metrics()[metric].has_interval) {
    return is_confirmed_by_proxy(metric, before, after, noise);
  }
  return is_worse_in_pairs(metric, before, after, noise) ||
         (formula.risk ? passes_limit_on_harm(metric, before, after, noise)
                       : passes_intervals(metric, before, after, noise));
}

}  // namespace lakesim
