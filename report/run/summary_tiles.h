// The few figures at the top of report.html, each beside that of the policy it would replace.
#pragma once

#include <vector>

#include "report/findings/findings.h"
#include "report/html/page.h"

namespace lakesim {

// For the focus of the findings. None if it has no figures, or too little log to act on them.
std::vector<Tile> summary_tiles(const SweepGrid& grid, const Findings& findings);

}  // namespace lakesim
