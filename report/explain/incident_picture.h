// Incidents drawn for the page: a line of steps, and what became of the file.
#pragma once

#include <string>

#include "report/run/sweep_grid.h"

namespace lakesim {

// HTML for one incident of each outcome and cause, the gravest first; those of `focus` if it has
// them. Empty if there were none.
std::string incident_pictures(const SweepGrid& grid, const Cell& focus);

}  // namespace lakesim
