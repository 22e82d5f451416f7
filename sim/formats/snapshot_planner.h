// The steps that the plans of Iceberg and Delta share. Both find one snapshot of the table and open
// its metadata files. An outdated snapshot gives a whole, older table, until a clean-up has deleted
// a file that it needs.
#pragma once

#include "sim/formats/history.h"
#include "sim/planning/lookups.h"
#include "sim/planning/plan.h"
#include "sim/planning/pruning.h"

namespace lakesim {

class SnapshotPlanner : public FormatPlanner {
 public:
  SnapshotPlanner(World& world, Lookups& lookups)
      : world_(&world), lookups_(&lookups), pruner_(world.lake) {}

 protected:
  // Makes the query read this snapshot, which `pointer` in `tier` led to. It selects the query's
  // partitions, and notes if their rows have changed since.
  void read_snapshot(Query& query, QueryPart& part, Snapshot& snapshot, Tier tier,
                     const Served& pointer);

  // Opens the metadata files whose keys are in `query.keys`.
  PendingLoads open_files(Query& query, bool through_cache = true);

  // Whether they were all there. If not, the query has failed.
  bool found_all_files(Query& query, QueryPart& part) const;

  World* world_;
  Lookups* lookups_;
  Pruner pruner_;
};

// For the end of a scan: notes a failure if a data file that the query needs has been deleted.
void check_data_files(QueryPart& part);

}  // namespace lakesim
