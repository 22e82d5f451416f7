// A scenario's `expect`: bounds that its results must keep.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config/options.h"
#include "experiment/results.h"

namespace lakesim {

// A number in a metric's own unit, or with a unit of its kind: `512MiB`, `15m`, `1%`, `5/s`.
// Throws InputError.
double parse_metric_value(const Metric& metric, std::string_view text);

struct Expectation {
  SourceLocation location;
  std::optional<Reference> policy;
  std::optional<Reference> tier;
  std::optional<Reference> tables;
  std::optional<Reference> stream;
  Setting at;
  Reference metric;
  std::optional<std::string> min;
  std::optional<std::string> max;
  std::optional<std::string> near;
  std::optional<std::string> within;

  void declare(Options& options);
  void check() const;

  // Inclusive.
  Interval bounds() const;

  // One verdict for each cell that it concerns. Throws InputError if it names what is not there.
  std::vector<Verdict> judge(const Results& results) const;
};

}  // namespace lakesim
