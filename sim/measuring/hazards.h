// Works out which kinds of wrong answer a scenario can produce at all. A kind that it cannot
// produce has a rate that is known to be zero, so its interval has no width.
#pragma once

#include <vector>

#include "sim/measuring/run_result.h"
#include "workloads/tier.h"
#include "workloads/workload.h"

namespace lakesim {

struct World;

// What could go wrong in one table group, whether or not it does. In doubt, it could.
struct Hazards {
  WriteReach streams;
  WriteReach logs;
  PerTier<bool> stale_in_tier{};
  EnumArray<Risk, bool, kRisks> possible{};
};

// One for each table group.
std::vector<Hazards> hazards_of(const World& world);

}  // namespace lakesim
