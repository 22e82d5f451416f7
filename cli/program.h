// The lakesim program, as a function. Another program can call it with policies of its own.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "experiment/registries.h"

namespace lakesim {

std::vector<Command> all_commands();

// `words` is the command line without the program's name. Returns the exit status.
int run_program(const std::vector<std::string>& words, const Registries& registries = {});

}  // namespace lakesim
