// Puts the steps of the fit together: from a log to table groups and streams of queries and writes.
#pragma once

#include <vector>

#include "workloads/workload.h"

namespace lakesim::fitting {

struct FittedWorkload {
  std::vector<TableGroup> tables;
  std::vector<bool> is_one_off;  // For each group: whether each of its tables is used only once.
  std::vector<QueryStream> queries;
  std::vector<WriteStream> writes;
};

// Of the events from 0 to `span`. It looks at the events alone, and never at a simulation of them.
FittedWorkload fit_workload(const Workload& workload, Duration span);

}  // namespace lakesim::fitting
