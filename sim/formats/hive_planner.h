// The plan of a Hive table: its schema, the names of its partitions, the location of each partition
// that the query selects, and the listing of each location.
#pragma once

#include <cstddef>

#include "sim/planning/lookups.h"
#include "sim/planning/plan.h"
#include "sim/planning/pruning.h"

namespace lakesim {

class HivePlanner final : public FormatPlanner {
 public:
  HivePlanner(World& world, Lookups& lookups);

  Plan plan(Query& query, QueryPart& part) override;

 private:
  // Each `check` notes on the part whatever is wrong with the values that were just served. Those
  // that return a bool return whether the plan goes on.
  bool check_schema(Query& query, QueryPart& part);

  PendingLoads look_up_names(Query& query, QueryPart& part);
  void select_partitions(Query& query, QueryPart& part);

  PendingLoads look_up_names_again(Query& query, QueryPart& part);
  std::size_t move_sample_to_front(QueryPart& part);
  PendingLoads look_up_statistics(Query& query, QueryPart& part, std::size_t sample);

  PendingLoads look_up_partitions(Query& query, QueryPart& part, std::size_t first,
                                  std::size_t count);
  bool can_go_past(QueryPart& part, std::size_t first, std::size_t count);
  void check_partitions(Query& query, QueryPart& part);

  PendingLoads look_up_listings(Query& query, QueryPart& part);
  std::int64_t check_listings(Query& query, QueryPart& part);
  void note_missing_folder(QueryPart& part, std::size_t index);

  World* world_;
  const PlanningRules* rules_;
  Lookups* lookups_;
  Pruner pruner_;
};

}  // namespace lakesim
