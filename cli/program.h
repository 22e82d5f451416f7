// The lakesim program, as a function. Another program can call it with policies of its own.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/progress.h"
#include "cli/command.h"
#include "experiment/registries.h"

namespace lakesim {

std::vector<Command> all_commands();

// `words` is the command line without the program's name. Returns the exit status.
int run_program(const std::vector<std::string>& words, const Registries& registries = {});

// Runs a command without printing anything, and returns the document that --json would print.
// `progress` may throw, which stops the command. Throws InputError where the program would exit
// with status 2.
std::string run_for_json(const std::vector<std::string>& words, const Registries& registries,
                         const Progress& progress = {});

}  // namespace lakesim
