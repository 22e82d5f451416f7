// The object store requests that a reader makes to guard against overwrites, and their price.
#pragma once

#include "sim/planning/query.h"

namespace lakesim {

// Counts a measured query's staging copies and length checks, which are made for each file.
void count_file_remedies(World& world, Query& query);

// Counts one request that looks for a completion marker.
void count_marker_check(const ObjectStoreSettings& store, Tally& tally);

}  // namespace lakesim
