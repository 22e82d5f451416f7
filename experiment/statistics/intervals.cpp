#include "experiment/statistics/intervals.h"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace lakesim {
namespace {

constexpr double kTail = 0.025;

// The default works in long double, which is many times slower.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double gamma_quantile(double mean, double variance, double share) {
  return mean <= 0 ? 0
                   : boost::math::gamma_p_inv(mean * mean / variance, share, InDoubles()) *
                         variance / mean;
}

}  // namespace

double student_quantile(double degrees_of_freedom, double tail) {
  return quantile(boost::math::students_t_distribution<double, InDoubles>(degrees_of_freedom),
                  1 - tail);
}

double sign_test(int worse, int better) {
  const auto at_least = [](int heads, int tails) {
    return heads == 0 ? 1 : boost::math::ibeta(heads, tails + 1, 0.5, InDoubles());
  };
  return (at_least(worse, better) + (better > 0 ? at_least(worse + 1, better - 1) : 0)) / 2;
}

Interval batch_interval(double value, std::span<const double> residuals) {
  const auto batches = static_cast<double>(residuals.size());
  const double squares =
      std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0);
  const double reach =
      student_quantile(batches - 1, kTail) * std::sqrt(squares * batches / (batches - 1));
  return {value - reach, value + reach};
}

Interval count_interval(double count) {
  return {gamma_quantile(count, count, kTail), gamma_quantile(count + 1, count + 1, 1 - kTail)};
}

Interval cluster_interval(double wrong, double all, const Clusters& clusters) {
  // When writes keep to a schedule, their number does not vary; only what each one causes does.
  const double fixed_part =
      clusters.writes > 0 ? wrong * wrong * clusters.scheduled_writes / std::pow(clusters.writes, 2)
                          : 0;
  const double variance = std::max(clusters.sum_of_squares - fixed_part, wrong);

  // The upper end allows for one more incident than was seen. If none was seen, that incident is
  // as large as one write can make it. As more are seen, it shrinks to their typical size.
  const double unseen = std::max({1.0, wrong > 0 ? clusters.sum_of_squares / wrong : 0,
                                  clusters.exposure / all / std::pow(1 + clusters.incidents, 2)});
  return {gamma_quantile(wrong, variance, kTail),
          gamma_quantile(wrong + unseen, variance + unseen * unseen, 1 - kTail)};
}

Interval unpaired_difference(double first, Interval of_first, double second, Interval of_second) {
  return {first - second - std::hypot(first - of_first.low, of_second.high - second),
          first - second + std::hypot(of_first.high - first, second - of_second.low)};
}

std::optional<Difference> paired_difference(const Estimate& estimate, const Estimate& baseline) {
  if (!estimate.interval || !baseline.interval) {
    return std::nullopt;
  }
  const double value = *estimate.value - *baseline.value;
  Difference apart{.value = value,
                   .interval = unpaired_difference(*estimate.value, *estimate.interval,
                                                   *baseline.value, *baseline.interval)};
  // A few incidents say little about their own spread, and pairing would hide that.
  const bool both_thin = (estimate.has_too_few_incidents() || *estimate.value == 0) &&
                         (baseline.has_too_few_incidents() || *baseline.value == 0);
  if (both_thin || estimate.residuals.size() != baseline.residuals.size() ||
      estimate.residuals.size() < 2) {
    return apart;
  }
  std::vector<double> residuals(estimate.residuals.size());
  std::ranges::transform(estimate.residuals, baseline.residuals, residuals.begin(), std::minus<>());
  const Difference paired{.value = value, .interval = batch_interval(value, residuals)};
  // A symmetric interval around a skewed rate can reach zero although the two rates lie far apart.
  return estimate.incidents && apart.is_clear() && !paired.is_clear() ? apart : paired;
}

}  // namespace lakesim
