// Each metric is declared once, in metrics.cpp, with the formula that gives it.
#pragma once

#include <optional>
#include <span>

#include "base/metric.h"
#include "sim/measuring/run_result.h"

namespace lakesim {

struct Formula {
  // What the run must know for the metric to apply, as bits.
  static constexpr unsigned kLake = 1;
  static constexpr unsigned kSizes = 2;
  static constexpr unsigned kWrites = 4;
  static constexpr unsigned kBackwards = 8;
  static constexpr unsigned kWorkers = 16;
  unsigned needs = 0;

  // A total, or with `per` a ratio of totals;
  double (*sum)(const Tally&) = nullptr;
  double (*per)(const Tally&) = nullptr;
  // or else something that does not add up, such as a percentile.
  std::optional<double> (*of_scope)(const Scope&) = nullptr;

  // For a rate of wrong answers, or of the answers that are not wrong in that way.
  std::optional<Risk> risk;
  bool counts_the_others = false;

  bool applies(const Knowledge& knows) const;
};

// In the order of metrics().
std::span<const Formula> formulas();

// A column's metric, and which of its values the column holds.
struct Column {
  enum class Part : std::uint8_t { value, low, high };

  std::size_t metric;
  Part part;
};

// Throws InputError, with the nearest name, if there is no such column.
Column column_named(std::string_view name);

}  // namespace lakesim
