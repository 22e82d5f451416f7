// Athena's query history, as `aws athena batch-get-query-execution` prints it. It has each
// statement's text, from which its tables and partitions are worked out.
#include <algorithm>
#include <array>
#include <string>

#include "io/json_input.h"
#include "io/json_tree.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/sql/session_tables.h"
#include "workloads/logs/sql/statement_claims.h"

namespace lakesim {
namespace {

// The name under which Athena knows the account's own Glue catalog.
constexpr std::string_view kAthenaGlueCatalog = "awsdatacatalog";

bool is_lake_table_in_athena(const TableName& name) {
  return may_be_lake_catalog(name.catalog) && !name.catalog.starts_with("lambda:");
}

// Whether a failed statement was refused before its tables were planned.
bool athena_refused(std::string_view reason) {
  constexpr std::array<std::string_view, 6> kMarks{"TABLE_NOT_FOUND",   "SCHEMA_NOT_FOUND",
                                                   "CATALOG_NOT_FOUND", "does not exist",
                                                   "mismatched input",  "not authorized"};
  return std::ranges::any_of(
      kMarks, [&](std::string_view mark) { return reason.find(mark) != std::string_view::npos; });
}

// The members of one query's record.
struct AthenaExecution {
  explicit AthenaExecution(JsonValue record) {
    JsonValue wrapped;  // From get-query-execution.
    std::tie(id, sql, type, context, status, statistics, work_group, parameters, wrapped) =
        std::tuple_cat(record.members({"QueryExecutionId", "Query", "StatementType",
                                       "QueryExecutionContext", "Status", "Statistics", "WorkGroup",
                                       "ExecutionParameters", "QueryExecution"}));
    if (wrapped) {
      *this = AthenaExecution(wrapped);
    }
  }

  JsonValue id, sql, type, context, status, statistics, work_group, parameters;
};

class AthenaReader {
 public:
  explicit AthenaReader(LogSink& sink) : sink_(&sink) {}

  RowFate take(std::string_view record) {
    const AthenaExecution query(json_.parse(record));
    const auto [status_state, submitted, completed, reason] = query.status.members(
        {"State", "SubmissionDateTime", "CompletionDateTime", "StateChangeReason"});
    const std::string_view state = status_state.text();
    if (!query.sql || !submitted) {
      throw InputError("has no Query, or no Status with a SubmissionDateTime");
    }
    if (state == "QUEUED" || state == "RUNNING") {
      return "query that has not ended";
    }
    const Timestamp start = time_in(submitted);
    const SqlStatement& statement = parse(query, start);
    const bool has_failed = state == "FAILED" || state == "CANCELLED";
    const bool writes = !has_failed && !statement.changes.empty();
    const Timestamp end = writes && completed ? time_in(completed) : start;

    const std::string_view database = query.context["Database"].text();
    tables_.start_statement(query.context["Catalog"].text(),
                            database.empty() ? "default" : database);
    if (!has_failed || !athena_refused(reason.text())) {
      tables_.add_scans(statement);
    }
    const bool reuses_result =
        query.statistics["ResultReuseInformation"]["ReusedPreviousResult"].is_true();
    const auto reads = tables_.reads(statement.kind != StatementKind::inspection && !reuses_result);
    const std::string_view id = query.id.text();
    if (!reads.empty()) {
      sink_->query({.time = start, .reads = reads, .id = id, .stream = query.work_group.text()});
    }
    if (writes) {
      note_iceberg_tables(statement);
    }
    const bool has_writes = writes && tables_.claim_changes(statement, {.time = end, .id = id});
    return !reads.empty() || has_writes ? kUsed : reason_to_skip(statement, has_failed);
  }

 private:
  // Version 2 of the AWS CLI prints dates, and version 1 seconds.
  Timestamp time_in(JsonValue time) { return sink_->time(time.text_or_number(number_)); }

  // Athena's queries are in Trino's dialect and its DDL in Hive's. Its clock is always UTC.
  const SqlStatement& parse(const AthenaExecution& query, Timestamp start) {
    const std::string_view sql = query.sql.text();
    const LocalTime now(std::chrono::floor<std::chrono::seconds>(start));
    if (query.type.text() == "DDL") {
      const SqlStatement& statement = hive_sql_.parse(sql, now);
      // CREATE TABLE AS is DDL too, but is written in Trino's dialect.
      if (sql.find('"') == std::string_view::npos || sql.find('`') != std::string_view::npos) {
        return statement;
      }
    }
    if (query.parameters.size() == 0) {
      return trino_sql_.parse(sql, now);
    }
    execute_ = "EXECUTE statement USING ";
    query.parameters.each_item(
        [&](JsonValue parameter) { execute_.append(parameter.text()) += ','; });
    return trino_sql_.parse(execute_, now, sql);
  }

  // Athena can rewrite rows or expire snapshots only in Iceberg tables.
  void note_iceberg_tables(const SqlStatement& statement) {
    for (const SqlChange& change : statement.changes) {
      const auto table = tables_.target_of(change.table);
      if (table &&
          (change.action == Action::replace_files || change.action == Action::expire_snapshots)) {
        sink_->describe(*table, {.table_format = TableFormat::iceberg});
      }
    }
  }

  LogSink* sink_;
  JsonTree json_;
  SqlParser trino_sql_{SqlDialect::trino};
  SqlParser hive_sql_{SqlDialect::mysql};
  SessionTables tables_{*sink_, is_lake_table_in_athena, kAthenaGlueCatalog};
  std::string number_;
  std::string execute_;
};

bool is_athena_history(OpenLog& log) {
  return json_opening_has(log.input, {"\"QueryExecutions\""}) ||
         json_opening_has(log.input, {"\"QueryExecutionId\"", "\"Query\""});
}

void read_athena_history(OpenLog& log, LogSink& sink) {
  AthenaReader reader(sink);
  do {
    JsonRecords records(log.input, {"QueryExecutions"});
    sink.each_row(records, [&] { return reader.take(records.text()); });
  } while (sink.next_file());
  sink.note_engine_log();
}

}  // namespace

LogFormat athena_log_format() {
  return {.name = "athena",
          .help = "Athena's query history, from aws athena batch-get-query-execution",
          .recognises = is_athena_history,
          .read = read_athena_history,
          .files_may_overlap = true};
}

}  // namespace lakesim
