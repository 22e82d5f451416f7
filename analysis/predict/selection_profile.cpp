#include "analysis/predict/selection_profile.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace lakesim {
namespace {

using WholeNumberChances = std::map<std::int64_t, double>;

WholeNumberChances chances_of(const Drawn<std::int64_t>& drawn, std::int64_t least,
                              std::int64_t most) {
  const std::vector<std::int64_t> values = representatives(drawn, 500);
  WholeNumberChances chances;
  for (const std::int64_t value : values) {
    chances[std::clamp(value, least, most)] += 1 / static_cast<double>(values.size());
  }
  return chances;
}

// A geometric draw, taken modulo the size.
WholeNumberChances recent_starts(double half_life, std::int64_t size) {
  const double ratio = std::exp2(-1 / half_life);
  double chance = (1 - ratio) / (1 - std::pow(ratio, static_cast<double>(size)));
  WholeNumberChances chances;
  for (std::int64_t back = 0; back < size && chance > 1e-14; ++back, chance *= ratio) {
    chances.emplace_hint(chances.end(), back, chance);
  }
  return chances;
}

}  // namespace

SelectionProfile::SelectionProfile(const Selection& select, std::int64_t size)
    : chances(size + 1), counts(size + 1) {
  Drawn<std::int64_t> count(size);
  WholeNumberChances starts{{0, 1}};
  if (select.range) {
    count = select.range->count;
    starts = chances_of(select.range->back, 0, size);
  } else if (select.recent) {
    count = select.recent->count;
    starts = recent_starts(select.recent->half_life, size);
  } else if (!select.is_all()) {
    count = select.latest ? *select.latest : select.oldest ? *select.oldest : *select.random;
  }
  // Until they are summed, `chances` holds the steps from each partition to the next.
  const WholeNumberChances lengths = chances_of(count, 1, size);
  for (const auto& [start, of_start] : starts) {
    for (const auto& [length, of_length] : lengths) {
      const std::int64_t first = select.oldest ? size - length : start;
      const std::int64_t end = std::min(size, first + length);
      const double chance = of_start * of_length;
      counts[end - first] += chance;
      if (select.random) {
        chances[0] += chance * static_cast<double>(length) / static_cast<double>(size);
      } else {
        chances[first] += chance;
        chances[end] -= chance;
      }
    }
  }
  chances.pop_back();
  std::partial_sum(chances.begin(), chances.end(), chances.begin());
  std::ranges::replace_if(chances, [](double chance) { return chance < 1e-12; }, 0.0);
}

}  // namespace lakesim
