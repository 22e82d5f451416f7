// What a search is for: one metric to improve, and bounds on others.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "experiment/results.h"

namespace lakesim {

// A metric of the summary, or of one table group or stream.
struct Target {
  std::size_t metric = 0;

  // The name of a table group or else of a stream. `stream:NAME` always means the stream.
  std::optional<std::string> group;

  // `METRIC` or `GROUP:METRIC`. Throws InputError.
  static Target parse(std::string_view text);

  const Metric& declared() const { return metrics()[metric]; }
  std::string name() const;

  // Throws InputError unless `group` is among these, and the metric is measured for it.
  void require_among(const std::vector<std::string>& groups,
                     const std::vector<std::string>& streams) const;

  // The group or stream must be one of the cell's.
  const Row& row_in(const Cell& cell) const;

  // Nothing if the run was overloaded, or cannot tell. With nothing stale, an age is 0.
  std::optional<double> value_in(const Cell& cell) const;

  bool operator==(const Target&) const = default;
};

struct Bound {
  Target target;
  bool is_upper = true;
  double limit = 0;

  // A guard's limit is the rate of a reference policy: the start or, under the default goal, no
  // cache. A default bound gives way to that rate if the reference misses it too.
  bool is_guard = false;
  bool is_default = false;

  // `TARGET<=VALUE` or `TARGET>=VALUE`. Throws InputError.
  static Bound parse(const std::string& text);

  // How far `value` lies on the wrong side, in multiples of what the bound allows; 0 or less if it
  // holds.
  double excess(double value) const;

  // The unfavourable end of the confidence interval, after widening it by a factor of `reach`.
  std::optional<double> worst_in(const Cell& cell, double reach = 1) const;
};

struct Goal {
  Target objective;
  bool maximizes = false;
  std::vector<Bound> bounds;
  bool is_default = false;  // If so, its bounds are left to `default_bounds`.
};

inline constexpr double kLeastAcceptable = 0.99;
inline constexpr double kMostFailed = 0.001;

// The fewest requests within the default bounds.
Goal default_goal();

// `sample` is a run of the workload, and `scale` turns its counts of queries into those of the
// whole log, or of one replication.
std::vector<Bound> default_bounds(const Cell& sample, double scale);

// A query has only one outcome, so a bound on stale queries alone would reward short reads. A guard
// is a bound on a rate of short, mixed or failed reads that `goal` does not bound itself. The
// limits are left at 0, to be set from the starting policy's own rates.
std::vector<Bound> guards_for(const Goal& goal, const std::vector<std::string>& groups);

}  // namespace lakesim
