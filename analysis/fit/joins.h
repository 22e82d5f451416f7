// Decides which cohorts the queries of each source join.
#pragma once

#include <vector>

#include "analysis/fit/sources.h"

namespace lakesim::fitting {

struct Join {
  std::size_t cohort;
  double chance;
};

// For each source. A log pairs nearly every source with every cohort at some time, which is too
// much to write out. So only frequent pairs keep their own rate. The other joins are packed into
// few pairs, in such a way that each source makes, and each cohort gets, as many as in the log.
std::vector<std::vector<Join>> fit_joins(const std::vector<Cohort>& cohorts,
                                         const std::vector<QuerySource>& sources,
                                         Activity& activity);

}  // namespace lakesim::fitting
