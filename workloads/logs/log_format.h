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

  // Whether the log's opening is of this format. Consumes nothing.
  std::function<bool(OpenLog&)> recognises;

  // Gives every row of the log to the sink. Throws InputError.
  std::function<void(OpenLog&, LogSink&)> read;
};

// The first that recognises a log reads it.
using LogFormats = std::vector<LogFormat>;

LogFormats built_in_log_formats();

// The format that the log's settings name, or else the one that recognises it. Throws InputError.
const LogFormat& format_of_log(OpenLog& log, const LogFormats& formats);

// Whether the log has the event log's columns, under the names that its settings give them.
bool has_event_columns(OpenLog& log);

LogFormat event_log_format();
LogFormat clickhouse_log_format();
LogFormat trino_log_format();
LogFormat starrocks_log_format();
LogFormat doris_log_format();
LogFormat notification_log_format();
LogFormat s3_versions_log_format();
LogFormat hive_audit_log_format();
LogFormat delta_log_format();
LogFormat iceberg_metadata_format();
LogFormat iceberg_snapshots_format();

}  // namespace lakesim
