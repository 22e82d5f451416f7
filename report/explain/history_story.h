// How long Iceberg histories fill an engine's heap. No query goes wrong, so it is not an incident.
#pragma once

#include <string>

#include "analysis/explain/incident_choice.h"

namespace lakesim {

// Tells of the wanted cell in which cached tables take the most memory, if each holds over 1 MiB of
// history. Otherwise it is empty.
std::string long_history_story(const Results& results, const WantedIncident& wanted);

}  // namespace lakesim
