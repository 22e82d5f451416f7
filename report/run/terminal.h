// The results as a command prints them. For other tables see report/text/table.h.
#pragma once

#include <string>

#include "experiment/results.h"

namespace lakesim {

// The table, the findings, the account of each log and the verdicts, within kTerminalWidth.
// Warnings are left to the caller, as they belong on stderr.
std::string terminal_report(const Results& results);

}  // namespace lakesim
