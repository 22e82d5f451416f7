// What `lakesim inspect` shows of a log and of its fit.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/fit/fit.h"
#include "report/charts/chart.h"
#include "report/inspect/hazard_report.h"

namespace lakesim {

struct Inspection {
  std::string name;
  const TraceFacts* facts;
  const Catalog* catalog;
  LogProfile profile;
  std::optional<Fit> fit;
  std::vector<std::string> warnings;
  HazardReport hazards;  // Empty without a bucket's log.
};

// For the terminal. Warnings are left to the caller.
std::string inspection_text(const Inspection& inspection);

std::vector<Chart> inspection_charts(const Inspection& inspection);

// The top-level files that write_inspection may write.
std::vector<std::string> inspection_file_names();

// Writes report.html and, if `plots`, plots/*.svg. A failure to plot is added to `warnings`.
void write_inspection(const Inspection& inspection, const std::filesystem::path& folder, bool plots,
                      std::vector<std::string>& warnings);

}  // namespace lakesim
