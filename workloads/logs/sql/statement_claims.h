// From a parsed statement to the claims that a log's reader makes. Every log that has SQL uses it.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string>
#include <string_view>

#include "workloads/logs/log_sink.h"
#include "workloads/logs/sql/sql_statement.h"

namespace lakesim {

inline constexpr RowFate kNotUnderstood = "statement not understood";

// Whether two parts of names are equal in any case, or one of them is not given.
bool names_agree(std::string_view one, std::string_view other);

// False for a catalog that is named after a connector to something other than a lake.
bool may_be_lake_catalog(std::string_view name);

// A table's name in lower case, with the session's catalog and database where it has none.
struct FullTableName {
  std::string catalog;
  std::string database;
  std::string table;

  FullTableName(const SqlName& name, std::string_view usual_catalog,
                std::string_view usual_database);
  TableName view() const { return {catalog, database, table}; }
  bool operator==(const FullTableName&) const = default;
};

// The scans of one table within a statement. The table's rows are read if any scan reads them.
class TableScans {
 public:
  void add(RowFilter filter);
  bool empty() const { return count_ == 0; }

  // The number that `sink` gives to their filter; 0 if there is no scan.
  std::uint32_t filter(LogSink& sink, TargetId table, FilterUse use) const;

 private:
  int count_ = 0;
  RowFilter first_;
  std::string all_;  // Once there are several.
};

// Makes the write of one change. `claim` has its time and id, and `target` gives the target of one
// of the table's partitions, or with an empty name that of the table.
void claim_change(LogSink& sink, const SqlChange& change, WriteClaim claim,
                  absl::FunctionRef<TargetId(std::string_view partition)> target);

// The columns that a filter tests, in order of appearance, as `dt/region`.
std::string columns_in_filter(RowFilter filter);

// Why a statement that gave no query and no write was skipped.
RowFate reason_to_skip(const SqlStatement& statement, bool has_failed);

}  // namespace lakesim
