// The statements that change tables, and the writes that each of them makes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workloads/logs/sql/sql_scans.h"
#include "workloads/write_style.h"

namespace lakesim {

struct SqlChange {
  SqlName table;
  Action action = Action::append_file;

  // The partition that it names: `dt=2024-03-01/region=eu`, or in ClickHouse `2024-03-01`.
  std::string partition;

  // In place of a name, the RowFilter of the rows that it changes.
  std::optional<std::string> filter;

  // Columns that the statement shows to be partition columns, as `dt/region`.
  std::string partition_columns;

  bool deletes_rows =
      false;               // It is a DELETE, which some engines carry out by dropping partitions.
  bool if_absent = false;  // It has IF NOT EXISTS, so it may have changed nothing.
};

// Where read_changes works out expressions, and puts what it finds.
struct ChangeContext {
  ScanFinder& finder;
  SqlEnvironment environment;
  std::vector<SqlScan>& scans;
  std::vector<SqlChange>& changes;
};

// Reads the statement that follows `verb`, and returns whether it was understood. One that is
// understood may change nothing, as `ALTER TABLE t FREEZE` does.
bool read_changes(SqlWord verb, SqlCursor tokens, const ChangeContext& context);

// Reads one of the commands that follow `ALTER TABLE table`, likewise.
bool read_alteration(const SqlName& table, SqlCursor command, const ChangeContext& context);

// Passes what follows the word PARTITION, and notes it in `change`. Returns whether it was
// understood. If `may_be_partial`, a list of columns and values may leave out later columns.
bool take_partition(SqlCursor& tokens, bool may_be_partial, const ChangeContext& context,
                    SqlChange& change);

// Passes IF EXISTS or IF NOT EXISTS, and returns whether it was the latter.
bool take_if_not_exists(SqlCursor& tokens);

}  // namespace lakesim
