// The audit logs and audit tables of StarRocks and Doris. They give each statement's text, from
// which its tables and partitions are worked out.
#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "workloads/logs/formats/database_export.h"
#include "workloads/logs/formats/engines/frontend_audit_lines.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/sql/statement_claims.h"

namespace lakesim {
namespace {

bool is_true_in_audit(std::string_view cell) {
  return cell == "1" || (!cell.empty() && names_agree(cell, "true"));
}

// Whether a failed statement was refused before its tables were planned, as one with a wrong name
// is.
bool was_refused(const AuditedStatement& audited) {
  constexpr std::array<std::string_view, 6> kCodes{"ANALYSIS_ERR", "1049", "1051",
                                                   "1064",         "1109", "1146"};
  constexpr std::array<std::string_view, 4> kMessages{"does not exist", "Unknown ", "yntax error",
                                                      "denied"};
  return std::ranges::count(kCodes, audited.error_code) > 0 ||
         std::ranges::any_of(kMessages, [&](std::string_view message) {
           return audited.error_message.find(message) != std::string_view::npos;
         });
}

class FrontendAuditReader {
 public:
  explicit FrontendAuditReader(LogSink& sink) : sink_(sink) {}

  RowFate take(const AuditedStatement& audited) {
    if (audited.sql.empty()) {
      return "not a statement";
    }
    if (is_true_in_audit(audited.is_internal)) {
      return "the engine's own statement";
    }
    const bool has_duration =
        !audited.milliseconds.empty() && !audited.milliseconds.starts_with('-');
    const Duration duration =
        has_duration ? from_seconds(static_cast<double>(count_in_cell(audited.milliseconds)) / 1000)
                     : Duration();
    const Timestamp start = audited.started.empty() ? sink_.time(audited.logged_at) - duration
                                                    : sink_.time(audited.started);
    if (is_repeat(audited)) {
      return "slow or big query, which is logged twice";
    }
    catalog_ = audited.catalog;
    database_ = audited.database.substr(audited.database.find(':') + 1);  // `default_cluster:dw`
    const SqlStatement& statement =
        sql_.parse(with_line_breaks(audited.sql), local_start(audited, start, duration));

    const bool has_failed = audited.state == "ERR";
    reads_.clear();
    if (!has_failed || !was_refused(audited)) {
      find_reads(statement, audited);
    }
    if (!reads_.empty()) {
      sink_.query({.time = start, .reads = reads_, .id = audited.id});
    }
    const bool has_writes =
        !has_failed && claim_writes(statement, {.time = start + duration, .id = audited.id});
    return !reads_.empty() || has_writes ? kUsed : reason_to_skip(statement, has_failed);
  }

 private:
  struct ScannedTable {
    FullTableName name;
    TableScans scans;
  };

  // The two records of a statement are written one after the other, so only recent ids are kept.
  bool is_repeat(const AuditedStatement& audited) {
    constexpr std::size_t kRecentIds = 1024;
    if (audited.logged_at.empty() || audited.id.empty()) {
      return false;
    }
    if (recent_ids_.size() == kRecentIds) {
      earlier_ids_.swap(recent_ids_);
      recent_ids_.clear();
    }
    const std::size_t hash = absl::HashOf(audited.id, audited.sql);
    return earlier_ids_.contains(hash) || !recent_ids_.insert(hash).second;
  }

  // Some releases of Doris write a statement's line breaks and tabs as escapes.
  std::string_view with_line_breaks(std::string_view sql) {
    if (sql.find('\\') == std::string_view::npos) {
      return sql;
    }
    unescaped_ = absl::StrReplaceAll(
        std::string(sql), {{"\\\\", "\\\\"}, {"\\n", "\n"}, {"\\r", "\r"}, {"\\t", "\t"}});
    return unescaped_;
  }

  // A line of the log starts with the frontend's own clock, whatever its time zone.
  std::optional<LocalTime> local_start(const AuditedStatement& audited, Timestamp start,
                                       Duration duration) {
    constexpr std::size_t kToTheSecond = std::string_view("2024-03-25 14:00:05").size();
    const auto logged = parse_local_time(audited.logged_at.substr(0, kToTheSecond));
    if (!logged) {
      return sink_.local_time(start);
    }
    using QuarterHours = std::chrono::duration<std::int64_t, std::ratio<900>>;
    const auto started = std::chrono::floor<std::chrono::seconds>(start);
    const auto ended = std::chrono::floor<std::chrono::seconds>(start + duration);
    return LocalTime(started +
                     std::chrono::round<QuarterHours>(logged->time_since_epoch() - ended));
  }

  // The engines' own tables lie in the catalogs `default_catalog` and `internal`.
  bool is_in_lake(const FullTableName& name) const {
    constexpr std::array<std::string_view, 6> kSystemDatabases{
        "information_schema",  "_statistics_", "__internal_schema", "sys", "mysql",
        "starrocks_audit_db__"};
    const bool is_lake = name.catalog != "default_catalog" && name.catalog != "internal" &&
                         may_be_lake_catalog(name.catalog);
    return sink_.keeps_catalog(name.catalog, is_lake) &&
           std::ranges::count(kSystemDatabases, name.database) == 0 && name.table != "dual";
  }

  ScannedTable& scanned(SqlName written) {
    written.table = written.table.substr(0, written.table.find('$', 1));  // `orders$partitions`
    FullTableName name(written, catalog_, database_);
    const auto known = std::ranges::find(tables_, name, &ScannedTable::name);
    return known != tables_.end() ? *known : tables_.emplace_back(ScannedTable{std::move(name)});
  }

  void find_reads(const SqlStatement& statement, const AuditedStatement& audited) {
    tables_.clear();
    for (const SqlScan& scan : statement.scans) {
      scanned(scan.table).scans.add(scan.filter);
    }
    if (!audited.tables.empty() &&
        (statement.kind == StatementKind::query || !statement.scans.empty())) {
      add_listed_tables(audited.tables, statement);
    }
    const bool reads_rows =
        statement.kind != StatementKind::inspection && !is_true_in_audit(audited.hit_result_cache);
    for (const auto& [name, scans] : tables_) {
      if (is_in_lake(name)) {
        const TargetId target = sink_.target(name.view());
        reads_.push_back({target, reads_rows ? ReadEvidence::asked : ReadEvidence::inspected,
                          scans.filter(sink_, target, FilterUse::selects)});
      }
    }
  }

  // The engine's list may have tables that the text does not show: those of a view, or those in a
  // part that was cut off. It is `["hive.dw.a","hive.dw.b"]`, with or without the quotes.
  void add_listed_tables(std::string_view list, const SqlStatement& statement) {
    const std::vector<std::string> items =
        absl::StrSplit(std::string(list), absl::ByAnyChar("[]\", "), absl::SkipEmpty());
    for (const std::string& item : items) {
      const std::vector<std::string> parts = absl::StrSplit(item, '.');
      if (parts.size() != 3) {
        continue;
      }
      const SqlName name{parts[0], parts[1], parts[2]};
      const auto is_changed = [&](const SqlChange& change) {
        return names_agree(change.table.table, name.table);
      };
      if (std::ranges::none_of(statement.changes, is_changed)) {
        scanned(name);
      }
    }
  }

  bool claim_writes(const SqlStatement& statement, const WriteClaim& claim) {
    bool any = false;
    for (const SqlChange& change : statement.changes) {
      const FullTableName name(change.table, catalog_, database_);
      if (is_in_lake(name)) {
        any = true;
        claim_change(sink_, change, claim, [&](std::string_view partition) {
          return sink_.target(name.view(), partition);
        });
      }
    }
    return any;
  }

  LogSink& sink_;
  SqlParser sql_{SqlDialect::mysql};
  absl::flat_hash_set<std::size_t> recent_ids_;
  absl::flat_hash_set<std::size_t> earlier_ids_;

  // Of the current statement:
  std::string_view catalog_;
  std::string_view database_;
  std::string unescaped_;
  std::vector<ScannedTable> tables_;
  std::vector<ReadClaim> reads_;
};

// In the order of AuditedStatement's members. `time` is the name of the column for the start.
std::vector<WantedColumn> audit_table_columns(const std::string& time) {
  return {{{time}, true},
          {{"query_time"}},
          {{"query_id"}},
          {{"catalog"}},
          {{"db"}},
          {{"state"}},
          {{"error_code"}},
          {{"error_message"}},
          {{"is_internal"}},
          {{"hit_sql_cache"}},
          {{"QueriedRelations", "queried_tables_and_views"}},
          {{"stmt"}, true}};
}

void read_audit_table(OpenLog& log, LogSink& sink, const std::string& time_column) {
  const auto rows =
      open_rows(log.input, audit_table_columns(time_column), exported_tab_style(log.input));
  sink.use_times(rows->decimal_mark());
  FrontendAuditReader reader(sink);
  std::string sql;
  sink.each_row(*rows, [&] {
    const auto cell = [&](std::size_t column) {
      return is_null_cell((*rows)[column]) ? "" : (*rows)[column];
    };
    return reader.take({"", cell(0), cell(1), cell(2), cell(3), cell(4), cell(5), cell(6), cell(7),
                        cell(8), cell(9), cell(10),
                        rows->delimiter() == 0 ? cell(11) : exported_text(cell(11), sql)});
  });
}

void read_audit_lines(OpenLog& log, LogSink& sink) {
  FrontendAuditLines lines(log.input);
  FrontendAuditReader reader(sink);
  sink.each_row(lines, [&] {
    const auto statement = lines.statement();
    return statement ? reader.take(*statement) : "not an audit record";
  });
}

LogFormat frontend_audit_format(std::string name, std::string help, bool is_doris) {
  const std::string time_column = is_doris ? "time" : "timestamp";
  const auto recognises = [=](OpenLog& log) {
    const std::string_view line = FrontendAuditLines::first_statement(log.input);
    if (line.empty()) {
      return has_columns(log.input, audit_table_columns(time_column));
    }
    return is_doris == (line.find("|Time(ms)=") != std::string_view::npos ||
                        line.find("|CpuTimeMS=") != std::string_view::npos);
  };
  const auto read = [=](OpenLog& log, LogSink& sink) {
    if (FrontendAuditLines::first_statement(log.input).empty()) {
      read_audit_table(log, sink, time_column);
    } else {
      read_audit_lines(log, sink);
    }
    sink.note_engine_log();
  };
  return {.name = std::move(name),
          .help = std::move(help),
          .recognises = recognises,
          .read = read,
          .files_may_overlap = true};
}

}  // namespace

LogFormat starrocks_log_format() {
  return frontend_audit_format("starrocks",
                               "fe.audit.log of StarRocks, or an export of its audit table", false);
}

LogFormat doris_log_format() {
  return frontend_audit_format("doris", "fe.audit.log of Doris, or an export of its audit table",
                               true);
}

}  // namespace lakesim
