// The results as CSV, for programs and spreadsheets.
#pragma once

#include <filesystem>
#include <string>

#include "experiment/results.h"

namespace lakesim {

// A number as a field: whole ones in full, others with twelve significant digits.
std::string csv_number(double value);

// Writes summary.csv, tiers.csv and tables.csv, and streams.csv, timeline.csv, differences.csv and
// pairs.csv if any cell has those. Throws InputError.
void write_result_csv(const Results& results, const std::filesystem::path& folder);

}  // namespace lakesim
