// The `query_log` of ClickHouse, ByConity and ByteHouse, as CSV, TSV or JSONEachRow.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "workloads/logs/formats/database_export.h"
#include "workloads/logs/formats/engines/clickhouse_tables.h"
#include "workloads/logs/formats/engines/clickhouse_values.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/sql/statement_claims.h"

namespace lakesim {
namespace {

class ClickHouseReader {
 public:
  enum Column : std::uint8_t {
    kTablesOrQuery,
    kAnyTime,
    kTables,
    kId,
    kStart,
    kEnd,
    kDuration,
    kType,
    kInitial,
    kKind,
    kDatabase,
    kQuery,
    kPartitions,
    kSettings,
    kSettingValues,
    kCounters,
    kCounterValues,
    kUser,
  };

  static std::vector<WantedColumn> columns() {
    return {{{"tables", "query"}, true},
            {{"query_start_time", "query_start_time_microseconds", "event_time",
              "event_time_microseconds"},
             true},
            {{"tables"}},
            {{"query_id"}},
            {{"query_start_time_microseconds", "query_start_time"}},
            {{"event_time_microseconds", "event_time"}},
            {{"query_duration_ms"}},
            {{"type"}},
            {{"is_initial_query"}},
            {{"query_kind"}},
            {{"current_database"}},
            {{"query"}},
            {{"partitions"}},
            {{"Settings", "Settings.Names"}},
            {{"Settings.Values"}},
            {{"ProfileEvents", "ProfileEvents.Names"}},
            {{"ProfileEvents.Values"}},
            {{"user"}}};
  }

  ClickHouseReader(const Rows& row, LogSink& sink) : row_(row), sink_(sink), tables_(sink) {}

  RowFate take() {
    const std::string_view type = row_[kType];
    if (row_[kTables].starts_with("Array(") || type.starts_with("Enum8(")) {
      return "title or repeated header";
    }
    if (type == "QueryStart" || type == "1") {
      return "start of a query, which its finish repeats";
    }
    if (row_[kInitial] == "0" || row_[kInitial] == "false") {
      return "part of another server's query";
    }
    const bool failed = type.starts_with("Exception") || type == "3" || type == "4";
    if (!failed && !type.empty() && type != "QueryFinish" && type != "2") {
      throw InputError(fmt::format("the type {} is none that query_log has", quote(type)));
    }
    const Timestamp start = start_time();
    const SqlStatement& statement = read_statement(start);
    tables_.read(row_[kTables], row_[kPartitions]);
    // Some releases leave external tables out of `tables`. A failed query's may not exist.
    tables_.match(statement, text(kDatabase, database_), tables_.were_listed() || failed);
    const bool writes = !statement.changes.empty() && !failed;
    const Timestamp end = writes ? end_time(start) : start;
    const auto settings = read_settings();
    const auto lookups = read_counters();
    const auto planning = read_planning_time();

    const auto reads = tables_.reads(statement);
    if (!reads.empty()) {
      sink_.query({.time = start,
                   .reads = reads,
                   .id = row_[kId],
                   .settings = settings,
                   .stream = row_[kUser]});
      if (lookups) {
        sink_.add_lookups(*lookups);
      }
      if (planning && !failed) {
        sink_.logged_times().planning.add(*planning);
      }
    }
    const bool has_writes =
        writes && tables_.claim_changes(statement, {.time = end, .id = row_[kId]});
    return !reads.empty() || has_writes ? kUsed : reason_to_skip(statement, failed);
  }

 private:
  // A TSV keeps its escapes when it is saved again as CSV. SQL has none outside its strings.
  // The result may refer to `storage`.
  std::string_view text(Column column, std::string& storage) const {
    const std::string_view cell = row_[column];
    const std::size_t backslash = cell.find('\\');
    if (backslash == std::string_view::npos) {
      return cell;
    }
    const std::string_view first = cell.substr(std::min(backslash, cell.find('\'')), 2);
    const bool escaped = (first == "\\'" || first == "\\n" || first == "\\r" || first == "\\t") &&
                         cell.find('\n') == std::string_view::npos;
    if (!escaped && row_.delimiter() != '\t') {
      return cell;
    }
    storage = without_backslashes(cell);
    return storage;
  }

  // Without a text that can be read, `query_kind` still tells a query, and an insert.
  const SqlStatement& read_statement(Timestamp start) {
    static const SqlStatement kSomeQuery{.kind = StatementKind::query};
    static const SqlStatement kSomeInsert{.kind = StatementKind::change, .changes = {SqlChange{}}};
    const std::string_view kind = row_[kKind];
    const std::string_view sql = text(kQuery, query_);
    const SqlStatement& statement = sql_.parse(sql, sink_.local_time(start));
    if (statement.kind != StatementKind::not_understood) {
      return statement;
    }
    if (kind == "Select" || (kind.empty() && sql.empty())) {
      return kSomeQuery;
    }
    return kind == "Insert" && sql.empty() ? kSomeInsert : statement;
  }

  Duration duration() const {
    return row_[kDuration].empty()
               ? Duration{}
               : from_seconds(static_cast<double>(count_in_cell(row_[kDuration])) / 1000);
  }
  Timestamp start_time() {
    return row_[kStart].empty() ? sink_.time(row_[kEnd]) - duration() : sink_.time(row_[kStart]);
  }
  Timestamp end_time(Timestamp start) {
    return row_[kDuration].empty() && !row_[kEnd].empty() ? std::max(start, sink_.time(row_[kEnd]))
                                                          : start + duration();
  }

  // Visits a map, or the two arrays that stand for it, if it has a key with `mark` in it.
  template <class Visit>
  void each_entry(Column keys, Column values, std::string_view mark, Visit visit) {
    if (row_[keys].find(mark) == std::string_view::npos) {
      return;
    }
    const auto items = values_.parse(row_[keys]);
    const bool is_map = row_[keys].starts_with('{');
    const auto apart = more_values_.parse(is_map ? "" : row_[values]);
    if (!is_map && apart.size() != items.size()) {
      throw InputError("has a different number of Names and Values");
    }
    for (std::size_t i = 0; i < items.size(); i += is_map ? 2 : 1) {
      visit(items[i], is_map ? items[i + 1] : apart[i]);
    }
  }

  std::optional<QuerySettings> read_settings() {
    QuerySettings settings;
    each_entry(kSettings, kSettingValues, "hive_", [&](auto name, auto value) {
      for (const LoggedTierNames& names : kLoggedTierNames) {
        if (name == names.enable) {
          settings.tiers[names.tier].enabled = parse<bool>(value);
        } else if (name == names.ttl) {
          settings.tiers[names.tier].ttl = parse<SecondsOrDuration>(value);
        }
      }
    });
    return settings == QuerySettings{} ? std::nullopt : std::optional(settings);
  }

  std::optional<PerTier<LoggedLookups>> read_counters() {
    PerTier<LoggedLookups> lookups{};
    bool any = false;
    each_entry(kCounters, kCounterValues, "DataLake", [&](std::string_view name, auto value) {
      for (const LoggedTierNames& names : kLoggedTierNames) {
        const std::string_view prefix = names.counter;
        const std::string_view what = name.starts_with(prefix) ? name.substr(prefix.size()) : "";
        auto& [hits, misses, expired] = lookups[names.tier];
        if (what == "Hits" || what == "Misses" || what == "Expired") {
          (what == "Hits" ? hits : what == "Misses" ? misses : expired) = count_in_cell(value);
          any = true;
        }
      }
    });
    constexpr std::string_view kIcebergCache = "IcebergMetadataFilesCache";
    each_entry(kCounters, kCounterValues, kIcebergCache, [&](std::string_view name, auto value) {
      const std::string_view what =
          name.starts_with(kIcebergCache) ? name.substr(kIcebergCache.size()) : "";
      if (what == "Hits" || what == "Misses") {
        LoggedLookups& files = lookups[Tier::metadata_files];
        (what == "Hits" ? files.hits : files.misses) = count_in_cell(value);
        any = true;
      }
    });
    return any ? std::optional(lookups) : std::nullopt;
  }

  // Only newer releases of ClickHouse time these steps.
  std::optional<Duration> read_planning_time() {
    std::optional<Duration> time;
    each_entry(kCounters, kCounterValues, "QueryPlanBuild", [&](std::string_view name, auto value) {
      if (name == "QueryAnalysisMicroseconds" || name == "QueryPlanBuildMicroseconds" ||
          name == "QueryPlanOptimizeMicroseconds") {
        time = time.value_or(Duration()) +
               from_seconds(std::max(0.0, static_cast<double>(count_in_cell(value)) / 1e6));
      }
    });
    return time;
  }

  const Rows& row_;
  LogSink& sink_;
  ClickHouseValues values_;
  ClickHouseValues more_values_;
  SqlParser sql_{SqlDialect::clickhouse};
  ClickHouseTables tables_;
  std::string query_;
  std::string database_;
};

void read_clickhouse_log(OpenLog& log, LogSink& sink) {
  const auto rows = log.rows(ClickHouseReader::columns(), exported_tab_style(log.input));
  sink.use_times(rows->decimal_mark());
  ClickHouseReader reader(*rows, sink);
  sink.each_row(*rows, [&] { return reader.take(); });
  sink.note_engine_log();
}

}  // namespace

LogFormat clickhouse_log_format() {
  return {.name = "clickhouse",
          .help = "query_log of ClickHouse, ByConity or ByteHouse: CSV, TSV or JSONEachRow",
          .recognises = [](OpenLog& log) { return log.has_columns(ClickHouseReader::columns()); },
          .read = read_clickhouse_log,
          .files_may_overlap = true};
}

}  // namespace lakesim
