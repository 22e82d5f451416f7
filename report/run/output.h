// Everything that a comparison leaves in its output folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiment/results.h"

namespace lakesim {

// The top-level files that write_results may write.
std::vector<std::string> result_file_names();

// Writes the CSV files, scenario.yaml, report.html and, if `plots`, plots/*.svg. If gnuplot is
// missing or fails, the rest is written and a sentence is added to `warnings`. Requires a cell.
// Throws InputError.
void write_results(const Results& results, const std::filesystem::path& folder, bool plots,
                   std::vector<std::string>& warnings);

}  // namespace lakesim
