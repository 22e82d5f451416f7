// The `query_log` of ClickHouse, ByConity and ByteHouse, as CSV, TSV or JSONEachRow.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "workloads/logs/formats/clickhouse_values.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"
#include "workloads/logs/sql/sql_statement.h"

namespace lakesim {
namespace {

class ClickHouseReader {
 public:
  enum Column : std::uint8_t {
    kTables,
    kAnyTime,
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
  };

  static std::vector<WantedColumn> columns() {
    return {{{"tables"}, true},
            {{"query_start_time", "query_start_time_microseconds", "event_time",
              "event_time_microseconds"},
             true},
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
            {{"ProfileEvents.Values"}}};
  }

  ClickHouseReader(const Rows& row, LogSink& sink) : row_(row), sink_(sink) {}

  RowFate take() {
    const std::string_view type = row_[kType];
    if (row_[kTables].starts_with("Array(")) {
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
    read_tables();
    if (tables_.empty()) {
      return "no table of the lake";
    }

    const SqlStatement statement = read_kind();
    const std::string target = statement.table(text(kDatabase));
    const bool writes = statement.action && !failed;
    const bool reads = statement.verb == "SELECT" || statement.verb == "WITH" ||
                       statement.verb == "INSERT" ||
                       (statement.verb == "CREATE" && !target.empty());
    const std::string_view changed = listed_name(target);
    const Timestamp start = start_time();
    const Timestamp end = writes ? end_time(start) : start;
    const auto settings = read_settings();
    const auto lookups = read_counters();
    find_targets(changed);

    if (reads && !targets_.empty()) {
      sink_.query({.time = start, .reads = targets_, .settings = settings});
      if (lookups) {
        sink_.add_lookups(*lookups);
      }
    }
    if (writes && !changed.empty()) {
      sink_.write({.time = end,
                   .action = *statement.action,
                   .target = sink_.target(changed, undashed_date(statement.partition),
                                          PartitionSpelling::values),
                   .origin = WriteOrigin::logging_engine,
                   .adds_if_new = true});
    } else if (!reads || targets_.empty()) {
      return statement.action && failed ? "failed write" : "neither reads nor changes a table";
    }
    return kUsed;
  }

 private:
  // A TSV keeps its escapes when it is saved again as CSV. SQL has none outside its strings.
  std::string text(Column column) const {
    const std::string_view cell = row_[column];
    const std::size_t backslash = cell.find('\\');
    if (backslash == std::string_view::npos) {
      return std::string(cell);
    }
    const std::string_view first = cell.substr(std::min(backslash, cell.find('\'')), 2);
    const bool escaped = (first == "\\'" || first == "\\n" || first == "\\r" || first == "\\t") &&
                         cell.find('\n') == std::string_view::npos;
    return escaped || row_.delimiter() == '\t' ? without_backslashes(cell) : std::string(cell);
  }

  void read_tables() {
    tables_.clear();
    for (const std::string_view name : values_.parse(row_[kTables])) {
      if (!is_system_table(name)) {
        tables_.push_back(unquoted_name(name));
      }
    }
  }

  // An export without the statement's text still shows what a write to one table does.
  SqlStatement read_kind() const {
    const std::string_view kind = row_[kKind];
    if (kind == "Select" || (kind.empty() && row_[kQuery].empty())) {
      return {.verb = "SELECT"};
    }
    if (!row_[kQuery].empty()) {
      return read_statement(text(kQuery));
    }
    if (kind != "Insert" && kind != "Alter" && kind != "Drop") {
      return {};
    }
    if (tables_.size() > 1) {
      throw InputError("writes one of several tables; export the column query, which says which");
    }
    return {.name = {tables_.front()},
            .action = kind == "Insert" ? Action::append_file : Action::alter_schema};
  }

  // The entry of `tables` that a statement means, whether or not either has its database.
  std::string_view listed_name(const std::string& target) const {
    const auto is_within = [](std::string_view name, std::string_view longer) {
      return longer.size() > name.size() && longer.ends_with(name) &&
             longer[longer.size() - name.size() - 1] == '.';
    };
    auto found = std::ranges::find(tables_, target);
    if (found == tables_.end()) {
      found = std::ranges::find_if(tables_, [&](const std::string& table) {
        return is_within(target, table) || is_within(table, target);
      });
    }
    return found == tables_.end() ? std::string_view() : *found;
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

  // An item of `partitions` is `db.table.id`, unquoted, and any of the three may hold points.
  void find_targets(std::string_view changed) {
    targets_.clear();
    named_.clear();
    for (const std::string_view item : values_.parse(row_[kPartitions])) {
      for (auto point = item.rfind('.'); point != std::string_view::npos && point > 0;
           point = item.rfind('.', point - 1)) {
        if (const auto table = std::ranges::find(tables_, item.substr(0, point));
            table != tables_.end()) {
          const std::string_view id = item.substr(point + 1);
          named_.emplace_back(table - tables_.begin(), sink_.target(*table, id == "all" ? "" : id,
                                                                    PartitionSpelling::values));
          break;
        }
      }
    }
    std::ranges::sort(named_);
    auto next = named_.begin();
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      if ((next == named_.end() || next->first != table) && tables_[table] != changed) {
        targets_.push_back({sink_.target(tables_[table])});
      }
      for (; next != named_.end() && next->first == table; ++next) {
        targets_.push_back({next->second, ReadEvidence::found});
      }
    }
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
    return any ? std::optional(lookups) : std::nullopt;
  }

  const Rows& row_;
  LogSink& sink_;
  ClickHouseValues values_;
  ClickHouseValues more_values_;
  std::vector<std::string> tables_;
  std::vector<std::pair<std::size_t, TargetId>> named_;  // With their positions in tables_.
  std::vector<ReadClaim> targets_;
};

// ClickHouse's own TSV has no quotes around an array, but one saved from a spreadsheet has.
TabStyle clickhouse_tab_style(Input& input) {
  constexpr std::size_t kBytes = std::size_t{1} << 20;
  const std::string_view opening = input.peek(kBytes);
  const bool quotes = opening.find("\t\"[") != std::string_view::npos ||
                      opening.find("\n\"[") != std::string_view::npos;
  return quotes ? TabStyle::quoted : TabStyle::escaped;
}

void read_clickhouse_log(OpenLog& log, LogSink& sink) {
  const auto rows =
      open_rows(log.input, ClickHouseReader::columns(), clickhouse_tab_style(log.input));
  sink.use_times(rows->decimal_mark());
  ClickHouseReader reader(*rows, sink);
  sink.each_row(*rows, [&] { return reader.take(); });
  sink.note_engine_log();
}

}  // namespace

LogFormat clickhouse_log_format() {
  return {.name = "clickhouse",
          .help = "query_log of ClickHouse, ByConity or ByteHouse: CSV, TSV or JSONEachRow",
          .recognises =
              [](OpenLog& log) { return has_columns(log.input, ClickHouseReader::columns()); },
          .read = read_clickhouse_log};
}

}  // namespace lakesim
