#include "sim/planning/planner.h"

#include "sim/formats/table_formats.h"

namespace lakesim {

Planner::Planner(World& world, Lookups& lookups) : world_(&world), lookups_(&lookups) {
  for (const TableFormat format : all_of<TableFormat>()) {
    formats_[format] = definition_of(format).make_planner(world, lookups);
  }
}

void Planner::look_up_for_writer(const Event& write) {
  if (world_->planning().writes_look_up_schema) {
    Table& table = world_->lake.table(write.table);
    Node& node = world_->node_writing(table, write.key);
    lookups_->look_up_for_writer(node, table);
    formats_[table.format]->look_up_for_writer(node, table, write.style->action);
  }
}

Plan Planner::plan_of(Query& query) {
  QueryPart& part = query.storage[query.part];
  return formats_[part.table->format]->plan(query, part);
}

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
