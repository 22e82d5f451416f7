// TinyLFU's estimate of how often each item was used recently: a count-min sketch of 4-bit
// counters, which are all halved at intervals so that old uses fade.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/random.h"

namespace lakesim {

class FrequencySketch {
 public:
  // The number of entries that the sketch is sized for. Nothing is counted while it is 0.
  std::int64_t entries() const { return entries_; }

  // Gives each entry 16 counters or more. If the table must grow, the counts start again.
  void size_for(std::int64_t entries) {
    entries_ = entries;
    const auto words = std::bit_ceil(std::max<std::uint64_t>(entries, kBlockWords));
    if (words > words_.size()) {
      words_.assign(words, 0);
      uses_ = 0;
    }
  }

  void count(std::uint64_t item) {
    if (entries_ == 0) {
      return;
    }
    std::uint64_t counted = 0;
    for_each_counter(*this, item, [&](std::uint64_t& word, unsigned shift) {
      const std::uint64_t has_room = (word >> shift & kMost) != kMost ? 1 : 0;
      word += has_room << shift;
      counted |= has_room;
    });
    uses_ += static_cast<std::int64_t>(counted);
    if (uses_ >= kUsesPerEntry * entries_) {
      halve();
    }
  }

  std::uint64_t estimate(std::uint64_t item) const {
    std::uint64_t least = kMost;
    for_each_counter(*this, item, [&](std::uint64_t word, unsigned shift) {
      least = std::min(least, word >> shift & kMost);
    });
    return least;
  }

 private:
  static constexpr std::uint64_t kMost = 15;
  static constexpr std::int64_t kUsesPerEntry = 10;
  static constexpr unsigned kRows = 4;
  static constexpr std::uint64_t kBlockWords = 2 * kRows;

  // An item's counters lie in one block of 64 bytes, in which each row has two words.
  static void for_each_counter(auto& self, std::uint64_t item, auto visit) {
    const std::uint64_t hash = scramble(item);
    auto* const block = &self.words_[(hash >> 20) & (self.words_.size() - kBlockWords)];
#pragma GCC unroll 4
    for (unsigned row = 0; row < kRows; ++row) {
      const auto counter = static_cast<unsigned>(hash >> (5 * row));
      visit(block[2 * row + (counter >> 4 & 1)], (counter & 15) * 4);
    }
  }

  void halve() {
    std::int64_t odd = 0;
    for (std::uint64_t& word : words_) {
      odd += std::popcount(word & 0x1111111111111111);
      word = word >> 1 & 0x7777777777777777;
    }
    uses_ = (uses_ - odd / kRows) / 2;  // Rounding the odd counters down lost uses too.
  }

  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(kBlockWords);
  std::int64_t entries_ = 0;
  std::int64_t uses_ = 0;
};

}  // namespace lakesim
