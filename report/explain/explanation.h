// What `explain` prints.
#pragma once

#include <string>

#include "analysis/explain/incident_choice.h"
#include "io/json_output.h"

namespace lakesim {

// The story of one wrong query, or why there is none, and the flags that select other kinds.
// Throws InputError if the results are of a key trace.
std::string explanation_text(const Results& results, const WantedIncident& wanted);

// The same with the incident's figures, for scripts.
Json explanation_json(const Results& results, const WantedIncident& wanted);

}  // namespace lakesim
