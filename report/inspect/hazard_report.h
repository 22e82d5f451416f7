// What `lakesim inspect` writes and says about the keys that a bucket's logs show overwritten.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "report/text/table.h"

namespace lakesim {

class ObjectLog;

inline constexpr std::string_view kHazardsFile = "hazards.csv";

struct HazardReport {
  std::vector<std::pair<std::string, std::string>> topics;  // Findings, and then remedies.
  TextTable worst;                                          // It has no rows if no key is at risk.
};

// Audits the bucket, and writes every overwritten key to kHazardsFile in `folder`.
HazardReport write_hazards(const ObjectLog& log, const std::filesystem::path& folder);

}  // namespace lakesim
