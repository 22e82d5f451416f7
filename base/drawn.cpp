#include "base/drawn.h"

#include <boost/math/special_functions/erf.hpp>
#include <boost/random/normal_distribution.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace lakesim {
namespace {

constexpr double kDeviationsAtP99 = 2.3263478740408408;

double ticks_of(Duration value) { return static_cast<double>(value.count()); }
double ticks_of(Bytes value) { return static_cast<double>(value.count); }
double ticks_of(std::int64_t value) { return static_cast<double>(value); }

template <class T>
T from_ticks(double ticks) {
  const double most = std::is_same_v<T, Duration> ? ticks_of(kLongest) : ticks_of(kLargest);
  return T{static_cast<std::int64_t>(std::llrint(std::min(ticks, most)))};
}

}  // namespace

template <class T>
Drawn<T>::Drawn(Kind kind, std::vector<T> values) : kind_(kind), values_(std::move(values)) {
  if (kind_ == Kind::lognormal) {
    sigma_ = std::log(ticks_of(values_[1]) / ticks_of(values_[0])) / kDeviationsAtP99;
  } else if (kind_ == Kind::choice) {
    std::ranges::sort(values_);
  }
  first_ = values_.front();
}

template <class T>
T Drawn<T>::lognormal_at(double deviations) const {
  return from_ticks<T>(ticks_of(first_) * std::exp(sigma_ * deviations));
}

template <class T>
T Drawn<T>::draw_varying(Random& random) const {
  return kind_ == Kind::lognormal ? lognormal_at(boost::random::normal_distribution<>()(random))
                                  : quantile(random.uniform());
}

template <class T>
T Drawn<T>::quantile(double share) const {
  const double first = ticks_of(values_.front());
  switch (kind_) {
    case Kind::uniform:  // Over whole ticks, both ends included.
      return from_ticks<T>(first + std::floor(share * (ticks_of(values_[1]) - first + 1)));
    case Kind::exponential:
      return from_ticks<T>(-first * std::log(1 - share));
    case Kind::lognormal:
      return lognormal_at(std::numbers::sqrt2 * boost::math::erf_inv(2 * share - 1));
    case Kind::constant:
    case Kind::choice:
      break;
  }
  return values_[static_cast<std::size_t>(share * static_cast<double>(values_.size()))];
}

template <class T>
T Drawn<T>::mean() const {
  if (kind_ == Kind::lognormal) {
    return lognormal_at(sigma_ / 2);
  }
  double sum = 0;
  for (const T& value : values_) {
    sum += ticks_of(value);
  }
  return from_ticks<T>(sum / static_cast<double>(values_.size()));
}

template <class T>
void DrawnKeys<T>::Lognormal::declare(Options& options) {
  options.add("median", median, "Half of the draws lie below this.", Limits::positive()).required();
  options.add("p99", p99, "99% of the draws lie below this.", Limits::positive()).required();
}

template <class T>
void DrawnKeys<T>::declare(Options& options) {
  options.add("uniform", uniform, "Any value between two, as in `[4MB, 6MB]`.");
  options.add("exponential", exponential, "Exponential, with this mean.", Limits::positive());
  options.add("lognormal", lognormal, "Lognormal, by its median and 99th percentile.");
  options.add("choice", choice, "One of these, each as likely as the others.");
}

template <class T>
Drawn<T> DrawnKeys<T>::distribution() const {
  using Kind = typename Drawn<T>::Kind;
  const int given = int{!uniform.empty()} + int{exponential.has_value()} +
                    int{lognormal.has_value()} + int{!choice.empty()};
  if (given != 1) {
    throw InputError("give a value, or one of uniform, exponential, lognormal and choice");
  }
  if (exponential) {
    return {Kind::exponential, {*exponential}};
  }
  if (lognormal) {
    if (lognormal->p99 < lognormal->median) {
      throw InputError("p99 is below the median");
    }
    return {Kind::lognormal, {lognormal->median, lognormal->p99}};
  }
  if (!choice.empty()) {
    return {Kind::choice, choice};
  }
  if (uniform.size() != 2 || uniform[1] < uniform[0]) {
    throw InputError("uniform takes two values, the smaller first");
  }
  return {Kind::uniform, uniform};
}

template <class T>
void Codec<Drawn<T>>::read(const Setting& from, Drawn<T>& value, const Limits& limits) {
  if (from.kind == Setting::Kind::map) {
    DrawnKeys<T> keys;
    Codec<DrawnKeys<T>>::read(from, keys, {});
    value = keys.distribution();
  } else {
    value = Drawn<T>(parse<T>(text_of(from)));
  }
  for (const T& parameter : value.values()) {
    limits.check(parameter);
  }
}

template <class T>
Setting Codec<Drawn<T>>::write(const Drawn<T>& value) {
  using Kind = typename Drawn<T>::Kind;
  const std::vector<T>& values = value.values();
  DrawnKeys<T> keys;
  switch (value.kind()) {
    case Kind::constant:
      return write_setting(values[0]);
    case Kind::uniform:
      keys.uniform = values;
      break;
    case Kind::exponential:
      keys.exponential = values[0];
      break;
    case Kind::lognormal:
      keys.lognormal = {values[0], values[1]};
      break;
    case Kind::choice:
      keys.choice = values;
      break;
  }
  return write_setting(keys);
}

template <class T>
Shape Codec<Drawn<T>>::shape() {
  Shape shape = Codec<DrawnKeys<T>>::shape();
  shape.type = "drawn " + std::string(kTypeName<T>);
  shape.takes_text = true;
  return shape;
}

template class Drawn<Duration>;
template class Drawn<Bytes>;
template class Drawn<std::int64_t>;
template struct DrawnKeys<Bytes>;
template struct Codec<Drawn<Duration>>;
template struct Codec<Drawn<Bytes>>;
template struct Codec<Drawn<std::int64_t>>;

}  // namespace lakesim
