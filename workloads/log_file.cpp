#include "workloads/log_file.h"

#include <utility>

#include "workloads/key_traces/key_formats.h"

namespace lakesim {

void LogColumns::declare(Options& options) {
  options.add("time", time, "The column that holds each event's time.");
  options.add("op", op,
              "The column that holds `read` or an action. Without one, every row is a read.");
  options.add("table", table, "The column that holds the table's name.");
  options.add("partition", partition, "The column that holds the partition's name.");
  options.add("size", size, "The column that holds the size of each file written.");
  options.add("query_id", query_id, "The column that the rows of one query share.");
  options.add("key", key,
              "The column that holds the keys of a key trace. There, a column may also be given by "
              "its position from 1, or as `none` to leave it unread.");
  options.add("op_count", op_count,
              "In a key trace, the column that says how often a row repeats.");
  options.add("ttl", ttl, "In a key trace, the column that holds each entry's TTL in seconds.");
}

void LogFile::declare(Options& options) {
  options.add("file", file, "The log's path, relative to the scenario. It may be compressed.")
      .required();
  options.add("format", format, "The log's format. The default is found from its name and header.");
  options.add("columns", columns,
              "Reads any other CSV or JSON Lines file as an event log: `{time: ts, table: tbl}`.");
  options.add(
      "table", table,
      "The table of an event log that has no such column, or of a list of object versions.");
  options.add(
      "time_zone", time_zone,
      "The zone of times that state none, such as `Europe/Berlin` or `+08:00`. The default is "
      "UTC.");
  options.add(
      "time_format", time_format,
      "The layout of the times, as for `strptime`: `%d/%m/%Y %H:%M:%S`; or `seconds`, `ms`, "
      "`us` or `ns`; or `days` for a spreadsheet's day numbers, or `filetime` for Windows' "
      "ticks. The usual ones need none.");
  options.add("skip_malformed", skip_malformed,
              "Counts and skips the rows that cannot be read, in place of stopping at the first.");
  options.add(
      "query_window", query_window,
      "In a metastore audit log, a client's calls on one table within this time of the first "
      "are one query.");
  options.add("read_delay", read_delay,
              "From the end of a logged query's planning to its first read.");
  options.add("select", select, "Which partitions a logged query reads when the log names none.");
}

OpenLog::OpenLog(LogFile log)
    : settings(std::move(log)),
      input(settings.file,
            is_binary_key_trace(settings) ? Input::Content::mapped_bytes : Input::Content::text) {}

TimeParser OpenLog::time_parser(DecimalMark mark, const std::string& usual_format) const {
  const Reference zone = settings.time_zone.value_or(Reference{});
  return at_location(zone.location, "", [&] {
    return TimeParser(
        {.zone = zone.name, .format = settings.time_format.value_or(usual_format), .mark = mark});
  });
}

}  // namespace lakesim
