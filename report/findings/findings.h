// What the results come to, in plain sentences.
#pragma once

#include <string>
#include <vector>

#include "report/findings/recommendation.h"
#include "report/run/sweep_grid.h"

namespace lakesim {

struct Findings {
  struct Finding {
    std::string topic;  // "Why", "Cost", "Risk".
    std::string text;
    bool is_caution = false;
  };

  std::string headline;
  std::vector<Finding> findings;

  // The cell that they speak of. Where there is room for one sweep point only, it is this one's.
  const Cell* focus = nullptr;
  bool is_picked = false;  // Whether the focus is recommended over others.
};

// Requires a cell.
Findings findings_of(const SweepGrid& grid);

}  // namespace lakesim
