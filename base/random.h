// Keyed randomness. A stream is named by what it is for, such as (seed, replication, purpose,
// entity), so that drawing from one never shifts another.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

namespace lakesim {

// The output function of SplitMix64 (Steele, Lea and Flood, 2014): a bijection that avalanches.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// The name of a random stream. `key.with(a).with(b)` names an independent one for each (a, b).
struct RandomKey {
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;
  std::uint64_t bits = 0;

  constexpr RandomKey with(std::uint64_t part) const {
    return {scramble(scramble(bits + kStep) ^ part)};
  }
  constexpr RandomKey with(std::string_view name) const {
    RandomKey key = with(name.size());
    for (const char letter : name) {
      key = key.with(static_cast<unsigned char>(letter));
    }
    return key;
  }
};

// A uniform random bit generator (SplitMix64) that is free to construct.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit constexpr Random(RandomKey key) : state_(key.bits) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  constexpr result_type operator()() { return scramble(state_ += RandomKey::kStep); }

  // In [0, 1).
  constexpr double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

  // In [0, count). Requires 0 < count < 2^52.
  constexpr std::uint64_t below(std::uint64_t count) {
    return static_cast<std::uint64_t>(uniform() * static_cast<double>(count));
  }

  constexpr bool chance(double probability) { return uniform() < probability; }

  // With mean 1.
  double exponential() { return -std::log(1 - uniform()); }

  // Draws the name of a new, independent stream.
  constexpr RandomKey branch() { return {(*this)()}; }

 private:
  std::uint64_t state_;
};

}  // namespace lakesim
