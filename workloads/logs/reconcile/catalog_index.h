// Finds the catalog file's row for a logged table, by the rule that reconciles the logs' names.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <string>
#include <vector>

#include "workloads/trace.h"

namespace lakesim {

class CatalogIndex {
 public:
  // `rows` must outlive this object.
  explicit CatalogIndex(std::span<const CatalogRow> rows);

  // Null if the table has no row. Throws InputError if it could have several.
  const CatalogRow* row_of(const LoggedTable& table) const;

 private:
  absl::flat_hash_map<std::string, const CatalogRow*> by_name_;
  absl::flat_hash_map<std::string, std::vector<const CatalogRow*>> by_ending_;
};

}  // namespace lakesim
