#include "analysis/fit/traffic.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace lakesim {
namespace {

// The reads of one key, which each read of its table includes with the chance `taken`. Dropping
// reads from a chain at random leaves another chain, with the same mean lifetime.
class KeyTraffic {
 public:
  KeyTraffic(const Traffic& traffic, double taken, double span)
      : traffic_(traffic),
        span_(span),
        touched_(taken / (1 - traffic.chance * (1 - taken))),
        chance_(traffic.chance * touched_),
        length_(1 / (1 - chance_)),
        lifetime_(traffic.gap * traffic.chain_length()) {}

  double hit_rate(double ttl) const {
    const double own = (length_ - 1) * -std::expm1(-ttl / lifetime_);
    if (traffic_.kind == Traffic::Kind::one_off) {
      return own / (1 + own);
    }
    // A miss starts a cycle that holds the rest of its chain and what later chains bring in time.
    const double rate = touched_ / traffic_.interval * length_;
    const double others = is_periodic() ? touched_ * length_ * later_periods(ttl)
                                        : rate * ttl - rate / length_ * lifetime_ * own;
    const double cycle = (1 + own + others) / rate;
    const double first_misses = -std::expm1(-chains_within(span_));
    const double misses = span_ / cycle + std::pow(ttl / cycle, 2) / 2;  // By renewal theory.
    return std::max(
        0.0, 1 - (ttl < span_ ? std::max(misses, first_misses) : first_misses) / (rate * span_));
  }

  double reuse_rate(double ttl) const {
    const double gap = lifetime_ / length_;
    const double gap_fits = -std::expm1(-ttl / gap);
    if (traffic_.kind == Traffic::Kind::one_off) {
      return chance_ * gap_fits;
    }
    // No other chain may reach into the window, which the start of the run cuts short.
    const double window = std::min(ttl, span_);
    const double chains =
        chains_within(window + (is_periodic() ? 0 : (length_ - 1) * gap * gap_fits));
    const double whole = std::exp(-chains);
    const double periods = later_periods(window) + 1;
    const double cut_short = is_periodic()
                                 ? (1 - std::pow(1 - touched_, periods)) / (periods * touched_)
                                 : -std::expm1(-chains) / chains;
    return 1 - (1 - chance_ * gap_fits) * std::lerp(whole, cut_short, window / span_);
  }

 private:
  bool is_periodic() const { return traffic_.kind == Traffic::Kind::periodic; }
  double later_periods(double seconds) const { return std::ceil(seconds / traffic_.interval) - 1; }

  // Minus the logarithm of the chance that no other chain touches the key in that time.
  double chains_within(double seconds) const {
    return is_periodic() ? -later_periods(seconds) * std::log1p(-std::min(touched_, 1 - 1e-9))
                         : seconds * touched_ / traffic_.interval;
  }

  const Traffic& traffic_;
  double span_;
  double touched_;  // The chance that a chain of the table reads the key at all.
  double chance_;
  double length_;
  double lifetime_;
};

void add_key_traffic(Reuse& reuse, const KeyTraffic& key, double lookups) {
  reuse.lookups += lookups;
  for (std::size_t probe = 0; probe < kProbeTtls.size(); ++probe) {
    reuse.hits[probe] += lookups * key.hit_rate(to_seconds(kProbeTtls[probe]));
    reuse.reused[probe] += lookups * key.reuse_rate(to_seconds(kProbeTtls[probe]));
  }
}

}  // namespace

PartitionPattern::PartitionPattern(Selection select, std::uint32_t partitions)
    : select(std::move(select)) {
  // Draws until a typical partition has been taken often, or for a bounded time.
  std::vector<std::int64_t> steps(partitions + 1);
  std::vector<Stretch> stretches;
  double draws = 0;
  for (double taken = 0; draws < 2000 || (taken < 100.0 * partitions && draws < 200'000); ++draws) {
    this->select.choose(partitions, RandomKey{}.with(static_cast<std::uint64_t>(draws)), stretches);
    for (const auto [first, past] : stretches) {
      ++steps[first];
      --steps[past];
      taken += past - first;
    }
  }
  std::map<int, Band> sums;  // By the chance's power of two: the sums of its square and of itself.
  std::int64_t times = 0;
  for (const std::int64_t step : steps) {
    times += step;
    if (times > 0) {
      const double chance = static_cast<double>(times) / draws;
      Band& sum = sums[std::ilogb(chance)];
      sum = {sum.chance + chance * chance, sum.partitions + chance};
    }
  }
  for (const auto& [power, sum] : sums) {
    bands.push_back({std::min(1.0, sum.chance / sum.partitions), sum.partitions});
  }
}

double Traffic::reads_per_table(double span) const {
  return chain_length() * (kind == Kind::one_off ? 1 : span / interval);
}

bool Traffic::is_predictable(double span) const {
  const double lifetime = chance > 0 ? gap * chain_length() : 0;
  if (chance >= 0.999 || gap < 1e-4 || lifetime > span / 8) {
    return false;
  }
  if (kind == Kind::periodic) {
    return lifetime <= interval / 8 && interval >= 1 && interval <= span / 3;
  }
  return kind == Kind::one_off || (lifetime * chance <= interval / 2 && interval <= 4 * span);
}

Signature::PopularityCurve Signature::popularity_of(double reads) {
  PopularityCurve popularity{};
  for (std::size_t i = 0; i < popularity.size(); ++i) {
    popularity[i] = std::exp(-std::ldexp(reads, -2 * static_cast<int>(i)));
  }
  return popularity;
}

Signature signature_of(const Traffic& traffic, double span) {
  Signature signature{.popularity = Signature::popularity_of(1)};
  add_key_traffic(signature.reuse.tables, {traffic, 1, span}, 1);
  if (traffic.pattern != nullptr) {
    for (const auto [chance, partitions] : traffic.pattern->bands) {
      add_key_traffic(signature.reuse.partitions, {traffic, chance, span}, partitions);
    }
  }
  // The generating function of a table's reads, as one of those reads sees it.
  for (double& z : signature.popularity) {
    const double chain = (1 - traffic.chance) * z / (1 - traffic.chance * z);
    z = chain * chain / z;
    if (traffic.kind == Traffic::Kind::steady) {
      z *= std::exp(-span / traffic.interval * (1 - chain));
    } else if (traffic.kind == Traffic::Kind::periodic) {
      z *= std::pow(chain, span / traffic.interval - 1);
    }
  }
  return signature;
}

}  // namespace lakesim
