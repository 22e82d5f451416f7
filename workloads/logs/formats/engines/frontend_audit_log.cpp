// The audit logs and audit tables of StarRocks and Doris. They give each statement's text, from
// which its tables and partitions are worked out.
#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "workloads/logs/formats/database_export.h"
#include "workloads/logs/formats/engines/frontend_audit_lines.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/sql/constants/date_text.h"
#include "workloads/logs/sql/session_tables.h"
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

// The engines' own tables lie in the catalogs `default_catalog` and `internal`.
bool is_lake_table_in_audit(const TableName& name) {
  constexpr std::array<std::string_view, 5> kSystemDatabases{
      "_statistics_", "__internal_schema", "sys", "mysql", "starrocks_audit_db__"};
  return name.catalog != "default_catalog" && name.catalog != "internal" &&
         may_be_lake_catalog(name.catalog) &&
         std::ranges::count(kSystemDatabases, name.database) == 0 && name.table != "dual";
}

// Older releases write `default_cluster:dw` for a database, and likewise for a user.
std::string_view without_cluster(std::string_view name) {
  constexpr std::string_view kCluster = "default_cluster:";
  return name.substr(name.starts_with(kCluster) ? kCluster.size() : 0);
}

// A query that no rule assigns to a group is in StarRocks's `default_wg` or Doris's `normal`.
std::string_view stream_in_audit(const AuditedStatement& audited) {
  const bool has_group =
      !audited.group.empty() && audited.group != "default_wg" && audited.group != "normal";
  return has_group ? audited.group : without_cluster(audited.user);
}

// A step that did not run has the time -1.
std::optional<Duration> planning_time_of(const AuditedStatement& audited) {
  const auto milliseconds = number_after(audited.plan_times, R"("plan":)");
  return milliseconds ? std::optional(std::chrono::milliseconds(*milliseconds)) : std::nullopt;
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
    const SqlStatement& statement =
        sql_.parse(with_line_breaks(audited.sql), local_start(audited, start, duration));

    const bool has_failed = audited.state == "ERR";
    tables_.start_statement(audited.catalog, without_cluster(audited.database));
    if (!has_failed || !was_refused(audited)) {
      tables_.add_scans(statement);
      add_listed_tables(audited.tables, statement);
    }
    const auto reads = tables_.reads(statement.kind != StatementKind::inspection &&
                                     !is_true_in_audit(audited.hit_result_cache));
    if (!reads.empty()) {
      sink_.query(
          {.time = start, .reads = reads, .id = audited.id, .stream = stream_in_audit(audited)});
      if (const auto planning = planning_time_of(audited); planning && !has_failed) {
        sink_.logged_times().planning.add(*planning);
      }
    }
    const bool has_writes =
        !has_failed &&
        tables_.claim_changes(statement, {.time = start + duration, .id = audited.id});
    return !reads.empty() || has_writes ? kUsed : reason_to_skip(statement, has_failed);
  }

 private:
  // The two records of a statement are written one after the other, so only recent ids are kept.
  bool is_repeat(const AuditedStatement& audited) {
    if (audited.logged_at.empty() || audited.id.empty()) {
      return false;
    }
    const std::size_t hash = absl::HashOf(audited.id, audited.sql);
    if (recent_ids_.size() == kRecentIds) {
      earlier_ids_.swap(recent_ids_);
      recent_ids_.clear();
      recent_ids_.reserve(kRecentIds);
    }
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
    constexpr std::size_t kToTheHour = std::string_view("2024-03-25 14").size();
    constexpr std::size_t kToTheSecond = std::string_view("2024-03-25 14:00:05").size();
    if (const std::string_view hour = audited.logged_at.substr(0, kToTheHour); hour != last_hour_) {
      using QuarterHours = std::chrono::duration<std::int64_t, std::ratio<900>>;
      const auto logged = parse_local_time(audited.logged_at.substr(0, kToTheSecond));
      const auto ended = std::chrono::floor<std::chrono::seconds>(start + duration);
      last_hour_ = hour;
      utc_offset_.reset();
      if (logged) {
        utc_offset_ = std::chrono::round<QuarterHours>(logged->time_since_epoch() - ended);
      }
    }
    return utc_offset_ ? LocalTime(std::chrono::floor<std::chrono::seconds>(start) + *utc_offset_)
                       : sink_.local_time(start);
  }

  // The engine's list may have tables that the text does not show: those of a view, or those in a
  // part that was cut off. It is `["hive.dw.a","hive.dw.b"]`, with or without the quotes.
  void add_listed_tables(std::string_view list, const SqlStatement& statement) {
    if (list.empty() || (statement.kind != StatementKind::query && statement.scans.empty())) {
      return;
    }
    for (const absl::string_view item :
         absl::StrSplit(absl::string_view(list.data(), list.size()), absl::ByAnyChar("[]\", "),
                        absl::SkipEmpty())) {
      const std::string_view dotted(item.data(), item.size());
      if (std::ranges::count(dotted, '.') != 2) {
        continue;
      }
      const std::size_t first = dotted.find('.');
      const std::size_t last = dotted.rfind('.');
      const SqlName name{dotted.substr(0, first), dotted.substr(first + 1, last - first - 1),
                         dotted.substr(last + 1)};
      const auto is_changed = [&](const SqlChange& change) {
        return names_agree(change.table.table, name.table);
      };
      if (std::ranges::none_of(statement.changes, is_changed)) {
        tables_.add_listed_table(name);
      }
    }
  }

  static constexpr std::size_t kRecentIds = 1024;

  LogSink& sink_;
  SqlParser sql_{SqlDialect::mysql};
  SessionTables tables_{sink_, is_lake_table_in_audit};
  absl::flat_hash_set<std::size_t> recent_ids_;
  absl::flat_hash_set<std::size_t> earlier_ids_;
  std::string unescaped_;
  std::string last_hour_;  // Of the frontend's clock, with its offset from UTC in that hour.
  std::optional<std::chrono::seconds> utc_offset_;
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
          {{"stmt"}, true},
          {{"resourceGroup", "workload_group"}},
          {{"user"}},
          {{"plan_times_ms"}}};
}

void read_audit_table(OpenLog& log, LogSink& sink, const std::string& time_column) {
  const auto rows = log.rows(audit_table_columns(time_column), exported_tab_style(log.input));
  sink.use_times(rows->decimal_mark());
  FrontendAuditReader reader(sink);
  std::string sql;
  sink.each_row(*rows, [&] {
    const auto cell = [&](std::size_t column) {
      return is_null_cell((*rows)[column]) ? "" : (*rows)[column];
    };
    return reader.take({"", cell(0), cell(1), cell(2), cell(3), cell(4), cell(5), cell(6), cell(7),
                        cell(8), cell(9), cell(10),
                        rows->delimiter() == 0 ? cell(11) : exported_text(cell(11), sql), cell(12),
                        cell(13), cell(14)});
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
      return log.has_columns(audit_table_columns(time_column));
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
