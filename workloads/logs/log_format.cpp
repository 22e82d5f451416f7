#include "workloads/logs/log_format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "workloads/key_traces/key_formats.h"
#include "workloads/key_traces/key_trace.h"
#include "workloads/logs/formats/s3/s3_inventory.h"
#include "workloads/open_log.h"

namespace lakesim {

LogFormats built_in_log_formats() {
  return {
      delta_log_format(),        iceberg_metadata_format(), iceberg_snapshots_format(),
      event_log_format(),        clickhouse_log_format(),   trino_log_format(),
      notification_log_format(), spark_log_format(),        athena_log_format(),
      cloudtrail_log_format(),   starrocks_log_format(),    doris_log_format(),
      s3_access_log_format(),    s3_versions_log_format(),  hive_audit_log_format(),
  };
}

namespace {

const LogFormat* format_of_current_file(OpenLog& log, const LogFormats& formats) {
  const auto found = std::ranges::find_if(
      formats, [&](const LogFormat& format) { return format.recognises(log); });
  return found == formats.end() ? nullptr : &*found;
}

// A folder's first files may be empty, or hold only lines that say nothing of their format.
const LogFormat* format_of_any_file(OpenLog& log, const LogFormats& formats) {
  const LogFormat* format = format_of_current_file(log, formats);
  while (format == nullptr && log.position + 1 < log.files.size()) {
    log.open_file(log.position + 1);
    format = format_of_current_file(log, formats);
  }
  if (log.position > 0) {
    log.open_file(0);
  }
  return format;
}

void refuse_key_trace(OpenLog& log, const LogFormats& formats) {
  if (!key_format_of(log, formats)) {
    return;
  }
  throw InputError(
      SourceLocation{log.input.location().file},
      log.files.size() > 1
          ? "is a key trace, which must be one file; join its parts with cat"
          : "is a key trace, not a log of tables; only run, replay and inspect take one");
}

}  // namespace

void require_same_format(OpenLog& log, const LogFormat& format, const LogFormats& formats) {
  if (log.settings.format || format.recognises(log)) {
    return;
  }
  if (const LogFormat* other = format_of_current_file(log, formats)) {
    throw InputError(
        SourceLocation{log.input.location().file},
        fmt::format("has the format {}, but other files of {} have the format {}. Give each kind "
                    "of log its own folder, or its own glob in quotes, as in 'logs/*.csv'",
                    other->name, log.name(), format.name));
  }
}

const LogFormat& format_of_log(OpenLog& log, const LogFormats& formats) {
  const auto& named = log.settings.format;
  // Mapped columns make any file an event log, unless they are those of a key trace.
  if (log.settings.columns || is_binary_key_trace(log.settings)) {
    refuse_key_trace(log, formats);
  }
  if (const LogFormat* format = named ? nullptr : format_of_any_file(log, formats)) {
    return *format;
  }
  if (!named && (is_inventory_manifest(log.input) || is_inventory_csv(log.input))) {
    throw InputError(SourceLocation{log.input.location().file},
                     "is part of an S3 Inventory, which is no log; give the inventory's "
                     "manifest.json with --catalog");
  }
  refuse_key_trace(log, formats);
  std::vector<std::string> names;
  for (const LogFormat& format : formats) {
    names.push_back(format.name);
  }
  std::ranges::move(key_trace_formats(), std::back_inserter(names));  // For the messages.
  if (named) {
    return formats[named->index_in(names, "log format")];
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
