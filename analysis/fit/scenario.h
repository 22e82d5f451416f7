// Fitted streams, spelt as a scenario.
#pragma once

#include <span>
#include <vector>

#include "analysis/fit/classes.h"
#include "base/config/setting.h"

namespace lakesim {

struct FittedClass {
  const TableClass* tables;
  std::vector<Traffic> mixture;
};

// One table group and one query stream for each Traffic, in order, and the writes that the log's
// tables of like popularity get. `scale` multiplies the queries. It has no policies.
Setting scenario_of_mixtures(std::span<const FittedClass> classes, const LogProfile& profile,
                             const Catalog& catalog, double scale = 1);

}  // namespace lakesim
