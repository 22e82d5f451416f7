// Sorts a log's tables into cohorts: tables that are read and written alike. Each becomes one table
// group of the fitted scenario. Staleness comes from the tables that are both often read and often
// written, so averaging over unlike tables would lose it.
#pragma once

#include <vector>

#include "analysis/fit/activity.h"

namespace lakesim::fitting {

struct Cohort {
  std::vector<TableId> tables;  // In rising order.
  Reads reads;
};

// A table that matters much is a cohort of its own. The less tables matter, the more loosely alike
// they may be. Tables that are never read are left out. The cohorts with the most reads for each
// table come first. Periodic reads must have been marked.
std::vector<Cohort> find_cohorts(const Workload& workload, Activity& activity);

}  // namespace lakesim::fitting
