// A folder of results, read back from its CSV files. Any version of lakesim may have written it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/config/setting.h"
#include "experiment/results.h"

namespace lakesim {

struct StoredRow {
  using Labels = std::map<std::string, std::string>;

  Labels cell;        // The policy, and the value of each swept path.
  std::string title;  // For people: "per-tier, read_delay=2s, tier files".
  bool overloaded = false;
  Row values;  // Named after its tier, table group or stream.
};

struct StoredSheet {
  std::string file;              // "summary.csv"
  unsigned bit = 0;              // The file's, such as Metric::kSummary.
  std::vector<bool> has_metric;  // For each of metrics().
  std::vector<StoredRow> rows;
};

struct StoredResults {
  std::vector<StoredSheet> sheets;  // The summary comes first. A missing file has no rows.
  Setting scenario;                 // Empty without scenario.yaml.
  bool has_pairs = false;           // Whether the estimates have their parts, from pairs.csv.
};

// Throws InputError.
StoredResults read_result_folder(const std::filesystem::path& folder);

// Gives the stored rows the parts that a new run of their scenario has found.
void take_pairs(StoredResults& stored, const Results& run);

}  // namespace lakesim
