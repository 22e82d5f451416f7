#include "workloads/log_file.h"

#include "base/text.h"

namespace lakesim {

void LogColumns::declare(Options& options) {
  options.add("time", time, "The column that holds each event's time.");
  options.add("op", op,
              "The column that holds `read` or an action. Without one, every row is a read.");
  options.add("table", table, "The column that holds the table's name.");
  options.add("partition", partition, "The column that holds the partition's name.");
  options.add("size", size, "The column that holds the size of each file written.");
  options.add("query_id", query_id,
              "The column that the rows of one query, or of one commit, share.");
  options.add("stream", stream, "The column that names the source of a query, such as its user.");
  options.add("predicate", predicate,
              "The column that holds a read's partition filter, as the query wrote it.");
  options.add("own", own,
              "The column that holds 1 for a write that the replayed engine made itself.");
  options.add("key", key,
              "The column that holds the keys of a key trace. There, a column may also be given by "
              "its position from 1, or as `none` to leave it unread.");
  options.add("op_count", op_count,
              "In a key trace, the column that says how often a row repeats.");
  options.add("ttl", ttl, "In a key trace, the column that holds each entry's TTL in seconds.");
}

void LogFile::declare(Options& options) {
  options
      .add("file", file,
           "The log's path, relative to the scenario: a file, or a folder or glob of files. "
           "They may be compressed.")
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
  options.add("query_window", query_window,
              "Rows with one `query_id` are one query if they lie within this time of the first; "
              "the default is 5m. "
              "In a metastore audit log the same holds for a client's calls on one table; the "
              "default is 1s.");
  options.add("catalogs", catalogs,
              "Reads only the tables of these catalogs, and those that name no catalog. The "
              "default is every catalog that is a data lake.");
  options.add("map_catalogs", map_catalogs,
              "Catalogs that are other names for the same tables, each as `FROM=TO`.");
  options.add("default_catalog", default_catalog, "The catalog of the tables that name none.");
  options.add("read_delay", read_delay,
              "From the end of a logged query's planning to its first read.");
  options.add("select", select, "Which partitions a logged query reads when the log names none.");
}

void LogFile::check() const {
  for (const std::string& mapping : map_catalogs) {
    const std::size_t equals = mapping.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == mapping.size()) {
      throw InputError(quote(mapping) + " in map_catalogs is not FROM=TO, as in hive_etl=hive");
    }
  }
}

}  // namespace lakesim
