// What `race` prints.
#pragma once

#include <string>

#include "analysis/race/race.h"
#include "io/json_output.h"

namespace lakesim {

// The outcome, a table of the tasks, and the rule that the reader followed.
std::string race_text(const Race& race);

Json race_json(const Race& race);

}  // namespace lakesim
