// Results as people read them: three digits and a unit.
#pragma once

#include <string>

#include "base/metric.h"
#include "experiment/results.h"

namespace lakesim {

// "12.5%", "99.52%", "0.006%".
std::string percent(double fraction);

// "12.5%", "4.1 ms", "256 MiB", "$3.2". Counts and entries are exact. Rates carry no unit.
std::string quantity(double value, Metric::Unit unit);

// "1.2% to 1.9%".
std::string quantity(const Interval& interval, Metric::Unit unit);

// A difference, with its sign. One between fractions is in percentage points: "+1.5 pts".
std::string change(double value, Metric::Unit unit);
std::string change(const Interval& interval, Metric::Unit unit);

// The metric's label, and its unit where `quantity` gives none: "Metastore load (calls/s)".
std::string label_with_unit(const Metric& metric);

// As that, but fit to head a narrow column: "Metastore calls/s", "Planning p99".
std::string short_label(const Metric& metric);

const Metric& metric_named(std::string_view name);

}  // namespace lakesim
