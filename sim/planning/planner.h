// Takes a query through the plan of each of its tables in turn.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/planning/lookups.h"
#include "sim/planning/plan.h"

namespace lakesim {

class Planner {
 public:
  enum class Progress : std::uint8_t { waiting, failed, planned };

  Planner(World& world, Lookups& lookups);

  // Each plans as far as it can. A query that is left waiting must be resumed when its loads end.
  Progress start(Query& query);
  Progress resume(Query& query);

  // The look-ups that one of the engine's own writes makes, if its writes use the cache.
  void look_up_for_writer(const Event& write);

  // The queries that wait for loads, and the partitions that they hold meanwhile.
  std::int64_t waiting_queries() const { return waiting_queries_; }
  std::int64_t waiting_partitions() const { return waiting_partitions_; }

 private:
  Plan plan_of(Query& query);
  Progress advance(Query& query);

  World* world_;
  Lookups* lookups_;
  EnumArray<TableFormat, std::unique_ptr<FormatPlanner>> formats_;
  std::int64_t waiting_queries_ = 0;
  std::int64_t waiting_partitions_ = 0;
};

}  // namespace lakesim
