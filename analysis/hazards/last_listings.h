// Finds, for each read of an object, when its client last saw that object in a listing.
#pragma once

#include "workloads/logs/objects/object_log.h"

namespace lakesim {

// Visits the events of data files, in any order, with `listed_at` set in the reads that follow a
// listing. Only puts and deletes come with their keys. Reads in folders that nothing writes to are
// left out. Memory grows with the number of
// folders that are written, times the clients that list them.
void each_event_with_listing(const ObjectLog& log, ObjectVisitor visit);

}  // namespace lakesim
