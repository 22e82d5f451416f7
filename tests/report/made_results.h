// Results with chosen figures, so that the report can be tested without a simulation.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "experiment/results.h"

namespace lakesim {

struct MadeFigures {
  double calls = 10;
  double hit_rate = 0.9;
  double stale = 0;
  double short_reads = 0;
  double memory = 1 << 20;
};

// Every figure has an interval of a tenth either way, or for the good answers a tenth of the bad.
Cell made_cell(std::string policy, const MadeFigures& figures, std::vector<std::string> point = {});

// Empties what a run with such knowledge cannot tell.
Cell knowing(Cell cell, const Knowledge& knows);
Cell overloaded(Cell cell);

// The first policy is the baseline.
Results made_results(std::vector<Cell> cells, std::vector<std::string> axes = {});

Incident made_short_read();

std::vector<std::string> lines_in(std::string_view text);

}  // namespace lakesim
