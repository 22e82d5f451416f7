// What the engine and the metastore measured themselves, beside the simulation's figures.
#pragma once

#include <string>
#include <vector>

#include "report/run/result_tables.h"

namespace lakesim {

struct LoggedComparison {
  std::string heading;
  std::string explanation;  // Whole sentences on how to read the table.
  TextTable table;
};

// One for each of hit rates, planning times and metastore latency that the logs have.
std::vector<LoggedComparison> logged_comparisons(const SweepGrid& grid, const CellList& cells);

}  // namespace lakesim
