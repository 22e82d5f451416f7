// What `run` and `replay` share: from a scenario to a table on the screen and a folder of results.
#pragma once

#include <functional>
#include <vector>

#include "cli/command.h"
#include "experiment/scenario/inputs.h"
#include "experiment/scenario/scenario.h"

namespace lakesim {

// The flags that simulate_and_report reads, after a command's own.
std::vector<Flag> with_simulation_flags(std::vector<Flag> own);

// `describe` gives the scenario, and may look into its logs to do so.
Status simulate_and_report(const Arguments& arguments, const Registries& registries,
                           const std::function<ScenarioSource(Inputs&)>& describe);

}  // namespace lakesim
