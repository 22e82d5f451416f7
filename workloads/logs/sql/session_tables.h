// The reads and writes of a statement, for a log that has nothing but its text and its session's
// catalog and database.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/logs/sql/statement_claims.h"

namespace lakesim {

class SessionTables {
 public:
  // `is_lake` is given names in lower case. `implicit_catalog` is the engine's name for the catalog
  // that other engines leave unnamed. It is dropped from tables' names, so that logs line up.
  SessionTables(LogSink& sink, bool (*is_lake)(const TableName&),
                std::string_view implicit_catalog = {})
      : sink_(&sink), is_lake_(is_lake), implicit_catalog_(implicit_catalog) {}

  // Forgets the last statement. The names must stay valid until the next call.
  void start_statement(std::string_view catalog, std::string_view database);

  // `statement` must stay valid until `reads` has been called.
  void add_scans(const SqlStatement& statement);

  // Adds a table that the engine says was read. It is read whole, unless the text scans it.
  void add_listed_table(const SqlName& name);

  // One read for each table that was added. The result is valid until the next statement.
  std::span<const ReadClaim> reads(bool reads_rows);

  // `claim` has the time and the id. Returns whether a table of the lake was changed.
  bool claim_changes(const SqlStatement& statement, const WriteClaim& claim);

  // Nothing if the table is not in the lake.
  std::optional<TargetId> target_of(SqlName name);

 private:
  struct ScannedTable {
    TargetId target = 0;
    TableScans scans;
  };

  FullTableName full_name(const SqlName& name) const;
  TableScans* scans_of(const SqlName& name);

  LogSink* sink_;
  bool (*is_lake_)(const TableName&);
  std::string_view implicit_catalog_;
  absl::flat_hash_map<std::string, std::optional<TargetId>> targets_;  // By name as written.
  std::string written_;

  // Of the current statement:
  std::string_view catalog_;
  std::string_view database_;
  std::vector<ScannedTable> tables_;
  std::vector<ReadClaim> reads_;
};

}  // namespace lakesim
