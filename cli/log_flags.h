// The flags of the commands that take logs in place of a scenario.
#pragma once

#include <vector>

#include "cli/command.h"
#include "experiment/scenario/scenario.h"

namespace lakesim {

// After a command's own flags.
std::vector<Flag> with_log_flags(std::vector<Flag> own);

// Whether any of those flags is given.
bool uses_log_flags(const Arguments& arguments);

// A scenario that replays the operands as those flags say. It has no policies yet.
ScenarioSource scenario_of_logs(const Arguments& arguments);

}  // namespace lakesim
