#include "workloads/logs/log_format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "workloads/key_traces/key_trace.h"
#include "workloads/open_log.h"

namespace lakesim {

LogFormats built_in_log_formats() {
  return {
      delta_log_format(),       iceberg_metadata_format(), iceberg_snapshots_format(),
      event_log_format(),       clickhouse_log_format(),   trino_log_format(),
      starrocks_log_format(),   doris_log_format(),        notification_log_format(),
      s3_versions_log_format(), hive_audit_log_format(),
  };
}

const LogFormat& format_of_log(OpenLog& log, const LogFormats& formats) {
  std::vector<std::string> names;
  for (const LogFormat& format : formats) {
    names.push_back(format.name);
  }
  if (is_key_trace(log, formats)) {
    throw InputError(SourceLocation{log.input.location().file},
                     "is a key trace, not a log of tables; only run, replay and inspect take one");
  }
  std::ranges::move(key_trace_formats(), std::back_inserter(names));  // For the messages.
  if (const auto& named = log.settings.format) {
    return formats[named->index_in(names, "log format")];
  }
  for (const LogFormat& format : formats) {
    if (format.recognises(log)) {
      return format;
    }
  }
  const std::string_view opening = without_blanks(log.input.peek(1));
  if (opening.empty()) {
    throw InputError(log.input.location(), "is empty");
  }
  if (opening.size() >= kLongestRecord / 4 &&
      opening.find_first_of("\r\n") == std::string_view::npos) {
    throw InputError(
        log.input.location(),
        "its first line is too long to tell its format by; name that with --log-format");
  }
  if (opening.starts_with("PK\x03\x04") || opening.starts_with("PAR1")) {
    throw InputError(log.input.location(), "is a workbook, zip or Parquet file; save it as CSV");
  }
  throw InputError(
      log.input.location(),
      fmt::format("is no known kind of log; it starts {}. An event log has the columns time, op "
                  "and table, and a key trace has one named key: map other names with --columns "
                  "time=NAME,table=NAME, or name one of "
                  "the formats {}",
                  quote(opening.substr(0, opening.find_first_of("\r\n"))), fmt::join(names, ", ")));
}

}  // namespace lakesim
