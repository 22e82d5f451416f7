// One function for each file that defines a command.
#pragma once

#include "cli/command.h"

namespace lakesim {

Command run_command();
Command replay_command();
Command init_command();
Command explain_command();
Command inspect_command();
Command predict_command();
Command tune_command();
Command race_command();
Command diagnose_command();
Command diff_command();
Command schema_command();

}  // namespace lakesim
