// What the commands that take a scenario or write results have in common.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.h"
#include "experiment/scenario/scenario.h"

namespace lakesim {

// Returns a command's own flags, followed by -o, --set, --jobs, --no-plots and --quiet.
std::vector<Flag> with_common_flags(std::vector<Flag> own);

// Applies each --set. Paths that it gives are relative to the current folder.
void apply_set_flags(const Arguments& arguments, Setting& scenario);

// The first operand, with each --set applied.
ScenarioSource scenario_from(const Arguments& arguments);

int jobs_from(const Arguments& arguments);

// The folder that -o names, or else results/NAME.
std::filesystem::path output_from(const Arguments& arguments, const std::string& name);

}  // namespace lakesim
