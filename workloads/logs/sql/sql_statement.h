// What a logged SQL statement reads and changes.
//
// This is not a validating parser: the engine has already accepted the statement. It reads the
// dialects of Trino, ClickHouse, StarRocks, Doris, Hive and Spark as far as they name tables and
// partitions, and says so when a statement is beyond it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "workloads/logs/sql/sql_changes.h"
#include "workloads/logs/sql/sql_scans.h"

namespace lakesim {

enum class StatementKind : std::uint8_t {
  query,       // It reads tables and changes none.
  inspection,  // It reads only their metadata, as EXPLAIN and DESCRIBE do.
  change,      // It changes tables, and may read others.
  other,       // It is known to change no rows, files or columns, as SET and COMMENT are.
  not_understood,
};

struct SqlStatement {
  StatementKind kind = StatementKind::not_understood;
  std::vector<SqlScan> scans;  // A table appears once for each time that it is scanned.
  std::vector<SqlChange> changes;

  // False if the text was cut short or too deep to follow. Scans may then be missing, and every
  // filter is kUnknownFilter.
  bool is_complete = true;
};

class SqlParser {
 public:
  explicit SqlParser(SqlDialect dialect) : tokenizer_(dialect) {}

  // `now` is the time from which the statement's dates are counted. `prepared` is the statement
  // that an EXECUTE runs, if the log has it. The result is valid until the next call, and for as
  // long as the texts. No text makes it throw.
  const SqlStatement& parse(std::string_view sql, std::optional<LocalTime> now = {},
                            std::string_view prepared = {});

  // The RowFilter of a bare condition, such as `dt >= '2024-03-01'`. It ends the last `parse`.
  std::string filter_of(std::string_view condition, std::optional<LocalTime> now = {});

 private:
  SqlCursor bind_parameters(SqlCursor execute, std::string_view prepared);
  StatementKind read(SqlCursor tokens);
  StatementKind read_explain(SqlCursor tokens);
  StatementKind read_show(SqlCursor tokens);
  StatementKind inspect(SqlCursor tokens);

  SqlTokenizer tokenizer_;
  ScanFinder finder_;
  SqlStatement statement_;
  std::optional<LocalTime> now_;
  std::string bound_;  // A prepared statement with its parameters filled in.
};

}  // namespace lakesim
