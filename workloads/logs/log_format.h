// The kinds of log that can be replayed. Each is one file and one line in log_format.cpp.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "workloads/log_file.h"

namespace lakesim {

class LogSink;

struct LogFormat {
  std::string name;
  std::string help;

  // Whether the opening of the log's current file is of this format. Consumes nothing.
  std::function<bool(OpenLog&)> recognises;

  // Gives every row of the log's current file to the sink, and is called again for the next file.
  // A reader whose state must carry over moves on by itself, with LogSink::next_file.
  // Throws InputError.
  std::function<void(OpenLog&, LogSink&)> read;

  // Whether two files of one log may record the same event, as overlapping exports do.
  bool files_may_overlap = false;
};

// The first that recognises a log reads it.
using LogFormats = std::vector<LogFormat>;

LogFormats built_in_log_formats();

// The format that the log's settings name, or else the first that recognises one of its files. The
// log is left at the start of its first file. Throws InputError.
const LogFormat& format_of_log(OpenLog& log, const LogFormats& formats);

// Throws InputError if the log's current file is of another format than the log itself.
void require_same_format(OpenLog& log, const LogFormat& format, const LogFormats& formats);

// Whether the log has the event log's columns, under the names that its settings give them.
bool has_event_columns(OpenLog& log);

LogFormat event_log_format();
LogFormat clickhouse_log_format();
LogFormat trino_log_format();
LogFormat starrocks_log_format();
LogFormat doris_log_format();
LogFormat spark_log_format();
LogFormat athena_log_format();
LogFormat cloudtrail_log_format();
LogFormat notification_log_format();
LogFormat s3_versions_log_format();
LogFormat s3_access_log_format();
LogFormat hive_audit_log_format();
LogFormat delta_log_format();
LogFormat iceberg_metadata_format();
LogFormat iceberg_snapshots_format();

}  // namespace lakesim
