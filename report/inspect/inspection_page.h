// The layout that `lakesim inspect` uses for logs and for key traces, in the terminal and as a
// page.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "report/charts/chart.h"
#include "report/text/table.h"

namespace lakesim {

struct InspectionPage {
  std::string name;
  std::vector<std::pair<std::string, std::string>> topics;  // Each is a label and a sentence.
  std::string tables_heading;
  std::vector<TextTable> tables;
  std::vector<Chart> charts;

  // For the terminal.
  std::string text() const;

  // Writes report.html and, with `plots`, the charts. The page lists the warnings, which include
  // any that drawing adds.
  void write(const std::filesystem::path& folder, bool plots,
             std::vector<std::string>& warnings) const;
};

}  // namespace lakesim
