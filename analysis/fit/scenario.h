// Writes the fitted streams out as a scenario.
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

// Each Traffic becomes one table group and one query stream, in order. A group is written as often
// as the log's tables that are read about as often. `scale` multiplies the queries. The scenario
// has no policies.
Setting scenario_of_mixtures(std::span<const FittedClass> classes, const LogProfile& profile,
                             const Catalog& catalog, double scale = 1);

}  // namespace lakesim
