// What a finished query adds to the results.
#pragma once

#include "sim/planning/query.h"

namespace lakesim {

// Records a measured query as a whole, for each group that it reads, and perhaps as an example.
void record_query(World& world, Query& query);

// The query as the run's observer is told of it.
QueryReport report_of(World& world, Query& query);

// Tells `observer` what the query was served for each of its tables.
void report_reads(World& world, Query& query, RunObserver& observer);

}  // namespace lakesim
