#include "sim/lake/partition_index.h"

#include <algorithm>

namespace lakesim {
namespace {

// A window takes in untouched partitions only if they are few, or few beside those that are wanted.
constexpr std::uint32_t kAffordableGap = 32;

}  // namespace

LakeKey PartitionIndex::find_stray(const Window& window, std::uint32_t ordinal) const {
  const auto stray =
      window.has_strays ? strays_.find(name_of_stray(window, ordinal)) : strays_.end();
  return stray != strays_.end() ? stray->second : kUntouched;
}

std::span<LakeKey> PartitionIndex::make_places(Window& window, Stretch ordinals) {
  const std::uint32_t wanted = ordinals.end - ordinals.begin;
  if (ordinals.begin < window.first) {
    if (ordinals.end + kAffordableGap + wanted < window.first) {
      window.has_strays = true;
      return {&strays_.try_emplace(name_of_stray(window, ordinals.begin), kUntouched).first->second,
              1};
    }
    // A window that is walked back one partition at a time must not be copied each time.
    const auto half_again = static_cast<std::uint32_t>(window.keys.size() / 2);
    grow_back_to(window,
                 std::min(ordinals.begin, window.first - std::min(window.first, half_again)));
  }
  if (!window.covers(ordinals.end - 1)) {
    window.keys.resize(ordinals.end - window.first, kUntouched);
  }
  return {&window.keys[ordinals.begin - window.first], wanted};
}

void PartitionIndex::grow_back_to(Window& window, std::uint32_t first) {
  window.keys.insert(window.keys.begin(), window.first - first, kUntouched);
  const std::uint32_t end = std::exchange(window.first, first);
  for (std::uint32_t ordinal = first; window.has_strays && ordinal < end; ++ordinal) {
    if (const auto stray = strays_.extract(name_of_stray(window, ordinal))) {
      window.keys[ordinal - first] = stray.mapped();
    }
  }
}

void PartitionIndex::erase(Window& window, std::uint32_t ordinal) {
  if (window.covers(ordinal)) {
    window.keys[ordinal - window.first] = kUntouched;
  } else {
    strays_.erase(name_of_stray(window, ordinal));
  }
}

void PartitionIndex::move_on(Window& window, std::uint32_t ordinal) {
  if (ordinal <= window.first + window.keys.size() / 2) {
    return;
  }
  const std::size_t passed = std::min<std::size_t>(ordinal - window.first, window.keys.size());
  for (std::uint32_t i = 0; i < passed; ++i) {
    if (window.keys[i] != kUntouched) {
      strays_[name_of_stray(window, window.first + i)] = window.keys[i];
      window.has_strays = true;
    }
  }
  window.keys.erase(window.keys.begin(), window.keys.begin() + static_cast<std::ptrdiff_t>(passed));
  window.first = ordinal;
}

}  // namespace lakesim
