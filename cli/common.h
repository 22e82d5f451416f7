// What the commands that take a scenario or write results have in common.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "experiment/scenario/scenario.h"

namespace lakesim {

// -o, --set, --jobs, --no-plots and --quiet, after a command's own flags.
std::vector<Flag> with_common_flags(std::vector<Flag> own);

// Applies each --set. Paths that it gives are relative to the current folder.
void apply_set_flags(const Arguments& arguments, Setting& scenario);

// The first operand, with each --set applied.
ScenarioSource scenario_from(const Arguments& arguments);

int jobs_from(const Arguments& arguments);

// -o, or results/NAME.
std::filesystem::path output_from(const Arguments& arguments, const std::string& name);

// To standard error. --quiet does not hide them.
void print_warnings(std::span<const std::string> warnings);

}  // namespace lakesim
