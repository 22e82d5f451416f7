// One sweep point of a lake scenario, bound to its inputs and ready to run.
#pragma once

#include <cstddef>
#include <vector>

#include "experiment/scenario/inputs.h"
#include "experiment/scenario/scenario.h"
#include "sim/simulation.h"

namespace lakesim {

struct Model {
  // `scenario` and `inputs` must outlive the model. Throws InputError.
  Model(const Scenario& scenario, Inputs& inputs);

  // Runs with the same seed and replication get the same random draws, whatever their policy or
  // sweep point.
  RunSettings run(std::size_t policy, int replication) const;

  // False for a replay, whose replications all have the same queries.
  bool has_independent_replications() const { return workload.trace() == nullptr; }

  const Scenario* scenario;
  Workload workload;
  std::vector<CachePlan> caches;  // One for each policy.
  Period period;
};

}  // namespace lakesim
