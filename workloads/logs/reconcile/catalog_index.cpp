#include "workloads/logs/reconcile/catalog_index.h"

#include <fmt/format.h>

#include "base/text.h"
#include "workloads/logs/reconcile/table_names.h"

namespace lakesim {

CatalogIndex::CatalogIndex(std::span<const CatalogRow> rows) {
  for (const CatalogRow& row : rows) {
    const std::string name = comparable_name(row.table);
    by_name_.try_emplace(name, &row);
    for (auto ending = without_first_qualifier(name); ending;
         ending = without_first_qualifier(*ending)) {
      by_ending_[std::string(*ending)].push_back(&row);
    }
  }
}

const CatalogRow* CatalogIndex::row_of(const LoggedTable& table) const {
  if (by_name_.empty()) {
    return nullptr;
  }
  const bool has_longer =
      !table.other_names.empty() && table.other_names.front().size() > table.name.size();
  const std::string name = comparable_name(has_longer ? table.other_names.front() : table.name);
  for (std::optional<std::string_view> ending = name; ending;
       ending = without_first_qualifier(*ending)) {
    if (const auto row = by_name_.find(std::string(*ending)); row != by_name_.end()) {
      return row->second;
    }
  }
  const auto rows = by_ending_.find(name);
  if (rows == by_ending_.end()) {
    return nullptr;
  }
  if (rows->second.size() > 1) {
    throw InputError(fmt::format(
        "the logs' table {} could be the catalog file's {} or {}. Say which with --default-catalog",
        quote(table.name), quote(rows->second[0]->table), quote(rows->second[1]->table)));
  }
  return rows->second.front();
}

}  // namespace lakesim
