// How often the logs read and write each of their tables.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "experiment/running/model.h"

namespace lakesim {

struct TableTraffic {
  std::int64_t reads = 0;

  // The rows that one job logs within a minute count as one write. An overwrite in place counts
  // even if it lies outside the period of the queries, because it shows what the table's writer
  // does.
  EnumArray<Action, std::int32_t> writes{};
};

struct LogActivity {
  absl::flat_hash_map<TableId, TableTraffic> tables;  // Empty if there is no log.
  Duration length{};
  std::int64_t queries = 0;
  bool lacks_filters = false;  // Whether most reads of named partitions come without their filter.
  std::vector<TableId> logged_ids;  // Those of the catalog by which `tables` is numbered.

  // The same for a scenario that has the same logs and period, but may group their tables anew.
  LogActivity renumbered_for(const Catalog& catalog) const;
};

// Makes one pass over the logs. The scenario's own streams are left out.
LogActivity survey_logs(const Model& model);

}  // namespace lakesim
