// A random quantity. A scenario gives it as a constant, `{uniform: [a, b]}`, `{exponential: mean}`,
// `{lognormal: {median:, p99:}}` or `{choice: [..]}`.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/config/options.h"
#include "base/random.h"
#include "base/units.h"

namespace lakesim {

// T is Duration, Bytes or std::int64_t. Draws are capped at kLongest or kLargest.
template <class T>
class Drawn {
 public:
  enum class Kind : std::uint8_t { constant, uniform, exponential, lognormal, choice };

  Drawn() : Drawn(T{}) {}
  explicit Drawn(T constant) : Drawn(Kind::constant, {constant}) {}

  // `values` are the parameters in the order that a scenario gives them.
  Drawn(Kind kind, std::vector<T> values);

  // Drawing a constant does not advance `random`.
  T draw(Random& random) const { return kind_ == Kind::constant ? first_ : draw_varying(random); }

  // The value that this share of draws lies at or below. Requires 0 < share < 1.
  T quantile(double share) const;
  T mean() const;

  Kind kind() const { return kind_; }
  const std::vector<T>& values() const { return values_; }
  bool is_constant() const { return kind_ == Kind::constant; }
  bool operator==(const Drawn&) const = default;

 private:
  T draw_varying(Random& random) const;
  T lognormal_at(double deviations) const;

  Kind kind_;
  T first_{};  // A copy of the first value, so that a draw need not go to the heap for it.
  std::vector<T> values_;
  double sigma_ = 0;  // The standard deviation of a lognormal's logarithm.
};

// The options that choose a distribution, for a struct that has other options beside them.
template <class T>
struct DrawnKeys {
  struct Lognormal {
    T median{};
    T p99{};
    void declare(Options& options);
  };

  std::vector<T> uniform;
  std::optional<T> exponential;
  std::optional<Lognormal> lognormal;
  std::vector<T> choice;

  void declare(Options& options);

  // Throws InputError unless exactly one of the options was given, and its values are valid.
  Drawn<T> distribution() const;
};

template <class T>
struct Codec<Drawn<T>> {
  static void read(const Setting& from, Drawn<T>& value, const Limits& limits);
  static Setting write(const Drawn<T>& value);
  static Shape shape();
};

}  // namespace lakesim
