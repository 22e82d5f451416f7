// Which table a name or a path means.
//
// Two names are one table if they differ only in case, or in a leading catalog or tenant that one
// of them lacks. `dw.orders`, `hive.dw.orders` and `1234.hive$$dw.orders` are one table, but
// `hive.dw.orders` and `crm.dw.orders` are two.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/logs/store/event_store.h"
#include "workloads/trace.h"

namespace lakesim {

// Stands between a catalog and a database when a log gives the catalog apart. ByConity writes its
// names in this way. Such a catalog is shown only where it tells two tables apart.
inline constexpr std::string_view kCatalogMark = "$$";

// A name in lower case, with points between all of its parts.
std::string comparable_name(std::string_view name);

// The name without its first part, if a database and a table are left. A path has no parts.
std::optional<std::string_view> without_first_qualifier(std::string_view comparable);

// `1234.hive$$dw.orders` is {"1234.", "hive", "dw.orders"}. The first two may be empty.
struct QualifiedName {
  std::string_view tenant;
  std::string_view catalog;
  std::string_view table;
};
QualifiedName qualified_name(std::string_view name);

struct ResolvedTables {
  // Their names and traits, in the order of `database.table`.
  std::vector<LoggedTable> tables;

  // The position in `tables` of each spelling that is used.
  std::vector<std::uint32_t> of_spelling;

  // For each table, the table whose writes may be repeats of its own; usually itself. A metastore
  // logs `dw.orders` whichever of an engine's catalogs the write went through.
  std::vector<std::uint32_t> twin;
};

// Throws InputError if a name could mean several tables, and the choice would change a result.
ResolvedTables resolve_tables(const std::deque<SpelledTable>& spellings,
                              std::span<const LogSummary> logs);

}  // namespace lakesim
