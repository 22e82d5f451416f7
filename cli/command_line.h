// Parsing a command's flags, and its help.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.h"

namespace lakesim {

// Every command also takes --help. Throws InputError.
Arguments parse_command_line(const Command& command, const std::vector<std::string>& words);

std::string command_help(const Command& command);
std::string program_help(std::span<const Command> commands);

}  // namespace lakesim
