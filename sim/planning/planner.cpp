#include "sim/planning/planner.h"

#include "sim/planning/hive_planner.h"

namespace lakesim {

Planner::Planner(World& world, Lookups& lookups)
    : world_(&world), hive_(std::make_unique<HivePlanner>(world, lookups)) {}

Plan Planner::plan_of(Query& query) { return hive_->plan(query, query.storage[query.part]); }

Planner::Progress Planner::start(Query& query) {
  query.part = 0;
  query.call_failed = false;
  query.plan = plan_of(query);
  return advance(query);
}

Planner::Progress Planner::resume(Query& query) {
  --waiting_queries_;
  waiting_partitions_ -= query.partitions_held;
  if (query.call_failed) {
    const Time now = world_->kernel.now();
    query.storage[query.part].note(
        {Outcome::failed, Cause::call_failed, query.pending_tier, now, now, now});
    return Progress::failed;
  }
  return advance(query);
}

Planner::Progress Planner::advance(Query& query) {
  while (query.plan.proceed()) {
    if (query.storage[query.part].has_failed()) {
      return Progress::failed;
    }
    if (++query.part == query.part_count) {
      return Progress::planned;
    }
    query.plan = plan_of(query);
  }
  query.partitions_held = std::ssize(query.storage[query.part].partitions);
  waiting_partitions_ += query.partitions_held;
  ++waiting_queries_;
  return Progress::waiting;
}

}  // namespace lakesim
