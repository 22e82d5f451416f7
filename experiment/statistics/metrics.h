// Each metric is declared once, in metrics.cpp, with its formula and how it is gated.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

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
  static constexpr unsigned kWholeCache = 32;  // It is not split by stream.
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

// How `lakesim diff` treats a metric. One that has an interval needs none of this.
struct Gating {
  bool always = false;           // It is gated even if --metrics does not name it.
  bool paired_by_group = false;  // It is paired for each table group and stream too.

  // A metric that is the usual cause of this one. If that is clearly worse, then weaker evidence
  // from the pairs is enough for this one.
  std::string_view usual_cause{};

  // For a metric without an interval: metrics that have one and move with it. A worsening counts
  // if one of these is clearly worse too.
  std::array<std::string_view, 3> proxies{};

  // It also counts alone, beyond `jump_factor` times the old value plus `jump_margin`. Leave the
  // factor at 0 if one rare incident can multiply the metric.
  double jump_factor = 0;
  double jump_margin = 0;

  // For the age of stale answers: the rate of those answers. Where that is 0, so is the age.
  std::string_view age_of{};

  // In replays of one log, the seed moves it by no more than binomial sampling error.
  bool binomial_in_replays = false;
};

// Both are in the order of metrics().
std::span<const Formula> formulas();
std::span<const Gating> gatings();

// Whether streams.csv has values in the metric's column.
bool is_measured_by_stream(std::size_t metric);

// Whether the rows of `file`, one of Metric's bits, keep Estimate::parts for the metric.
bool is_paired(std::size_t metric, unsigned file);

// A column's metric, and which of its values the column holds.
struct Column {
  enum class Part : std::uint8_t { value, low, high };

  std::size_t metric;
  Part part;
};

// Throws InputError, with the nearest name, if there is no such column.
Column column_named(std::string_view name);

}  // namespace lakesim
