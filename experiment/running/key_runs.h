// Runs a scenario that replays a key trace: every policy of every sweep point in one pass.
#pragma once

#include <span>
#include <vector>

#include "experiment/results.h"
#include "experiment/scenario/inputs.h"
#include "experiment/scenario/sweep.h"

namespace lakesim {

// Whether the logs are one key trace. Throws InputError if a key trace is among several.
bool replays_keys(std::span<const LogFile> logs, Inputs& inputs);

// One cell for each point and policy, in that order, without its labels. Adds the account, notes
// and warnings to `results`. Throws InputError on any setting that a key trace cannot follow.
std::vector<Cell> run_key_traces(const Sweep& sweep, Inputs& inputs, int threads, Results& results);

}  // namespace lakesim
