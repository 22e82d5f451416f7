// What is declared about each column of the results. The declarations are in
// experiment/statistics/metrics.cpp.
#pragma once

#include <cstdint>
#include <string_view>

namespace lakesim {

struct Metric {
  enum class Unit : std::uint8_t { count, fraction, seconds, bytes, entries, per_second, dollars };
  enum class Better : std::uint8_t { lower, higher, neither };

  // The files that have the column, as bits.
  static constexpr unsigned kSummary = 1;
  static constexpr unsigned kTiers = 2;
  static constexpr unsigned kTables = 4;
  static constexpr unsigned kTimeline = 8;

  std::string_view name;   // The column.
  std::string_view label;  // For people, without the unit: "Hit rate".
  Unit unit;
  Better better;
  unsigned files;
  std::string_view help;
  bool has_interval = false;  // Whether the columns NAME_low and NAME_high follow it.
};

}  // namespace lakesim
