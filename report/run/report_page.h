// report.html: the findings first, the evidence next, and the assumptions last.
#pragma once

#include <span>
#include <string>

#include "report/findings/findings.h"
#include "report/run/sweep_grid.h"

namespace lakesim {

// The HTML of the plots, from html_figures. Either may be empty.
struct PageFigures {
  std::string comparison;
  std::string sweep;
};

std::string report_page(const SweepGrid& grid, const Findings& findings, const PageFigures& figures,
                        std::span<const std::string> warnings);

}  // namespace lakesim
