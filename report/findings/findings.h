// What the results come to, in plain sentences.
#pragma once

#include <string>
#include <vector>

#include "report/findings/recommendation.h"
#include "report/run/sweep_grid.h"
#include "report/text/finding.h"

namespace lakesim {

struct Findings {
  std::vector<std::string> alerts;  // Paragraphs that go before the headline. See alerts.h.
  std::string headline;
  std::string
      standfirst;  // What follows from the headline, such as what a pick saves. May be empty.
  std::vector<ReportFinding> findings;

  // The cell that the findings describe. A table or plot with room for only one sweep point shows
  // this cell's.
  const Cell* focus = nullptr;
  bool is_picked = false;  // Whether the focus is recommended over others.
};

// Requires a cell.
Findings findings_of(const SweepGrid& grid);

}  // namespace lakesim
