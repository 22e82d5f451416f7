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

  std::vector<std::string> alerts;  // Paragraphs that go before the headline. See alerts.h.
  std::string headline;
  std::vector<Finding> findings;

  // The cell that the findings describe. A table or plot with room for only one sweep point shows
  // this cell's.
  const Cell* focus = nullptr;
  bool is_picked = false;  // Whether the focus is recommended over others.
};

// Requires a cell.
Findings findings_of(const SweepGrid& grid);

}  // namespace lakesim
