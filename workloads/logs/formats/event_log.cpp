// The native event log, and any other file whose columns are mapped onto it.
#include "base/text.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"
#include "workloads/logs/sql/sql_statement.h"

namespace lakesim {
namespace {

class EventLogReader {
 public:
  enum Column : std::uint8_t {
    kTime,
    kOp,
    kTable,
    kPartition,
    kSize,
    kQueryId,
    kPredicate,
    kOwn,
    kStream
  };

  static std::vector<WantedColumn> columns(const LogFile& log) {
    const LogColumns mapped = log.columns.value_or(LogColumns{});
    return {named_or(mapped.time, {{"time", "timestamp"}, true}),
            named_or(mapped.op, {{"op", "operation", "action"}, !log.columns}),
            named_or(mapped.table, {{"table", "table_name"}, !log.table}),
            named_or(mapped.partition, {{"partition", "partition_name"}}),
            named_or(mapped.size, {{"size"}}),
            named_or(mapped.query_id, {{"query_id"}}),
            named_or(mapped.predicate, {{"predicate"}}),
            named_or(mapped.own, {{"own"}}),
            named_or(mapped.stream, {{"stream"}})};
  }

  static void read(OpenLog& log, LogSink& sink) {
    const auto rows = log.rows(columns(log.settings));
    sink.use_times(rows->decimal_mark());
    const std::string usual_table = log.settings.table.value_or("");
    SqlParser sql(SqlDialect::trino);
    sink.each_row(*rows, [&] { return take(*rows, usual_table, sql, sink); });
  }

 private:
  static RowFate take(const Rows& row, std::string_view usual_table, SqlParser& sql,
                      LogSink& sink) {
    const Timestamp time = sink.time(row[kTime]);
    const std::optional<Action> action = row.has(kOp) ? action_of(row[kOp]) : std::nullopt;
    const std::string_view table = row[kTable].empty() ? usual_table : row[kTable];
    if (row.delimiter() == 0 && (table.starts_with('[') || row[kPartition].starts_with('['))) {
      throw InputError("has a list of tables or partitions; give each a row, with one query_id");
    }
    const TargetId target =
        sink.target(table, is_null_cell(row[kPartition]) ? "" : row[kPartition]);
    if (!action) {
      ReadClaim read{.target = target};
      if (const std::string_view predicate = row[kPredicate]; !is_null_cell(predicate)) {
        read.filter =
            sink.filter({sink.target(table), sql.filter_of(predicate, sink.local_time(time)),
                         is_null_cell(row[kPartition]) ? FilterUse::selects : FilterUse::describes,
                         number_of_filter(predicate)});
      }
      sink.query({.time = time,
                  .reads = {&read, 1},
                  .id = row[kQueryId],
                  .is_partial = true,
                  .stream = row[kStream]});
      return kUsed;
    }
    WriteClaim write{.time = time, .action = *action, .target = target, .id = row[kQueryId]};
    if (!is_null_cell(row[kSize])) {
      write.size = size_in_cell(row[kSize], row.decimal_mark());
    }
    if (!is_null_cell(row[kOwn])) {
      write.origin = is_own(row[kOwn]) ? WriteOrigin::replayed_engine : WriteOrigin::another_writer;
    }
    sink.write(write);
    return kUsed;
  }

  static bool is_own(std::string_view cell) {
    const std::string word = folded_name(cell);
    if (word == "1" || word == "1.0" || word == "true" || word == "t" || word == "yes") {
      return true;
    }
    if (word == "0" || word == "0.0" || word == "false" || word == "f" || word == "no") {
      return false;
    }
    throw InputError("own is " + quote(cell) + ", which is neither 0 nor 1");
  }

  // Nothing for a read.
  static std::optional<Action> action_of(std::string_view op) {
    if (op == "read") {
      return std::nullopt;
    }
    if (const auto* name = std::ranges::find(kNamesOf<Action>, op);
        name != kNamesOf<Action>.end()) {
      return static_cast<Action>(name - kNamesOf<Action>.begin());
    }
    const std::string folded = folded_name(op);
    if (folded == "read" || folded == "select") {
      return std::nullopt;
    }
    std::vector<std::string> names{"read"};
    for (const Action action : all_of<Action>()) {
      if (folded == folded_name(names.emplace_back(name_of(action)))) {
        return action;
      }
    }
    throw InputError(op.empty() ? "the op is missing" : unknown_name("op", op, names));
  }
};

}  // namespace

bool has_event_columns(OpenLog& log) {
  return log.has_columns(EventLogReader::columns(log.settings));
}

LogFormat event_log_format() {
  return {.name = "events",
          .help = "lakesim's event log: CSV or JSON Lines with time, op and table",
          .recognises = [](OpenLog& log) { return log.settings.columns || has_event_columns(log); },
          .read = EventLogReader::read};
}

}  // namespace lakesim
