// What happens to caches by the clock: background refreshes, REFRESH TABLE and restarts.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/caching/loader.h"
#include "workloads/synthetic/schedule.h"

namespace lakesim {

class Upkeep {
 public:
  Upkeep(World& world, Loader& loader, RandomKey seed);

 private:
  // Events carry a duty's position in `duties_`.
  using Duty = CachePlan::PlacedRule;

  void refresh_entries(std::uint64_t duty);
  void refresh_node(const Duty& duty, Node& node);
  void refresh_tables(std::uint64_t duty);
  void plan_restart();
  void restart(std::uint64_t node);

  World* world_;
  Loader* loader_;
  std::vector<Duty> duties_;
  std::optional<ScheduleClock> restarts_;
};

}  // namespace lakesim
