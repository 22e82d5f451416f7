#include "sim/lake/versions.h"

#include <algorithm>

#include "sim/lake/lake.h"

namespace lakesim {

bool Names::has(std::uint32_t ordinal) const {
  const auto* stretch =
      std::ranges::partition_point(ordinals, [&](Stretch each) { return each.end <= ordinal; });
  return stretch != ordinals.end() && stretch->begin <= ordinal;
}

void Names::to_ordinals(std::vector<Stretch>& chosen) const {
  if (ordinals.size() == 1) {
    for (Stretch& positions : chosen) {
      positions = {positions.begin + ordinals[0].begin, positions.end + ordinals[0].begin};
    }
    return;
  }
  const std::size_t given = chosen.size();
  const Stretch* stretch = ordinals.data();
  std::uint32_t first = 0;  // The position of `stretch`.
  for (std::size_t i = 0; i < given; ++i) {
    for (auto [begin, end] = chosen[i]; begin < end;) {
      for (; begin >= first + stretch->end - stretch->begin; ++stretch) {
        first += stretch->end - stretch->begin;
      }
      const std::uint32_t stop = std::min(end, first + stretch->end - stretch->begin);
      chosen.push_back({stretch->begin + begin - first, stretch->begin + stop - first});
      begin = stop;
    }
  }
  chosen.erase(chosen.begin(), chosen.begin() + static_cast<std::ptrdiff_t>(given));
}

Directory::~Directory() { table->lake->retire(*this); }

}  // namespace lakesim
