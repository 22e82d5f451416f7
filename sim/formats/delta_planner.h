// The plan of a Delta table: its location from the catalog, the listing of `_delta_log`, then the
// newest checkpoint and each later commit. The partition filter does not change what is opened.
#pragma once

#include "sim/formats/delta_history.h"
#include "sim/formats/snapshot_planner.h"

namespace lakesim {

class DeltaPlanner final : public SnapshotPlanner {
 public:
  using SnapshotPlanner::SnapshotPlanner;

  Plan plan(Query& query, QueryPart& part) override;
  void look_up_for_writer(Node& node, Table& table, Action action) override;

 private:
  Plan plan_by_listing(Query& query, QueryPart& part);
  Plan plan_by_probing(Query& query, QueryPart& part);

  // Each brings one cached entry up to date, and returns how many GETs that takes.
  std::int64_t find_newest_version(Query* query, Node& node, Table& table);
  std::int64_t find_live_files(Query* query, Node& node, Table& table);
};

}  // namespace lakesim
