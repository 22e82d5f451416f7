// An Iceberg table's own history as a write log: its `metadata.json`, or an export of its
// `snapshots` table. Both give each commit's time and kind, but not its partitions.
#include "workloads/logs/formats/tables/iceberg_history_log.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <system_error>

#include "base/natural_order.h"
#include "base/text.h"
#include "io/json_input.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

void claim_snapshot(LogSink& sink, TargetId table, Timestamp time, std::string_view id,
                    std::string_view operation) {
  const auto claim = [&](Action action) {
    sink.write({.time = time, .action = action, .target = table, .id = id});
  };
  const std::string kind = absl::AsciiStrToLower(std::string(operation));
  if (kind == "replace") {
    claim(Action::compact);
    return;
  }
  if (kind == "overwrite" || kind == "delete") {
    claim(Action::replace_files);
  } else if (kind != "append" && !is_null_cell(operation)) {
    throw InputError(quote(operation) + " is not one of Iceberg's operations");
  }
  claim(Action::commit_snapshot);
}

void note_missing_partitions(LogSink& sink) {
  sink.caveat(
      "An Iceberg history does not name partitions, so each commit is taken to change the answer "
      "of every query on its table. It also lacks the snapshots that have expired.");
}

bool is_iceberg_metadata(OpenLog& log) {
  return json_opening_has(log.input, {"\"table-uuid\"", "\"last-updated-ms\""});
}

void read_iceberg_metadata(OpenLog& log, LogSink& sink) {
  while (log.input.extend()) {
  }
  at_location({log.input.location().file}, "", [&] {
    JsonParser document;
    JsonParser list;
    JsonParser item;
    const auto metadata = document.parse(log.input.window());
    const TargetId table = sink.target(place_of_object(
        std::string(json_member(metadata, "location")) + "/metadata/0.metadata.json"));
    sink.describe(table, {.table_format = TableFormat::iceberg});

    absl::flat_hash_map<std::string, std::string> operations;  // By snapshot id.
    for (const JsonPart& snapshot : list.parse(json_member(metadata, "snapshots"))) {
      const std::string id = item.text_at(snapshot.text, {"snapshot-id"});
      operations[id] = item.text_at(snapshot.text, {"summary", "operation"});
    }
    // The snapshot log has the commits that readers saw. Other snapshots are of other branches.
    const bool has_log = !json_member(metadata, "snapshot-log").empty();
    for (const JsonPart& entry :
         list.parse(json_member(metadata, has_log ? "snapshot-log" : "snapshots"))) {
      const auto members = item.parse(entry.text);
      const std::string id(json_member(members, "snapshot-id"));
      const std::chrono::milliseconds time(count_in_cell(json_member(members, "timestamp-ms")));
      if (time > std::chrono::years(250)) {
        throw InputError("the time of the snapshot " + quote(id) + " is out of range");
      }
      claim_snapshot(sink, table, time, id, operations[id]);
      operations.erase(id);
      sink.account(kUsed);
    }
    if (!operations.empty()) {
      sink.account("not on the main branch", std::ssize(operations));
    }
  });
  note_missing_partitions(sink);
}

enum SnapshotColumn : std::uint8_t { kCommittedAt, kSnapshotId, kOperation, kSnapshotTable };

std::vector<WantedColumn> snapshot_columns() {
  return {{{"committed_at"}, true},
          {{"snapshot_id"}, true},
          {{"operation"}, true},
          {{"table", "table_name"}}};
}

void read_iceberg_snapshots(OpenLog& log, LogSink& sink) {
  const auto rows = log.rows(snapshot_columns());
  sink.use_times(rows->decimal_mark());
  const std::string usual_table = log.settings.table.value_or("");
  sink.each_row(*rows, [&] {
    const Rows& row = *rows;
    const std::string_view name = row[kSnapshotTable].empty() ? usual_table : row[kSnapshotTable];
    if (name.empty()) {
      throw InputError(
          "does not say whose snapshots these are; give --table, or add a column table");
    }
    const Timestamp time = sink.time(row[kCommittedAt]);
    const TargetId table = sink.target(name);
    claim_snapshot(sink, table, time, row[kSnapshotId], row[kOperation]);
    sink.describe(table, {.table_format = TableFormat::iceberg});
    return kUsed;
  });
  note_missing_partitions(sink);
}

}  // namespace

std::vector<std::filesystem::path> iceberg_metadata_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& place : {folder / "metadata", folder / "."}) {
    std::error_code not_a_folder;
    // A folder of other logs may hold a copy of a `metadata.json`, so the folder's name must fit.
    if (std::filesystem::canonical(place, not_a_folder).filename() != "metadata") {
      continue;
    }
    for (const auto& entry : std::filesystem::directory_iterator(place, not_a_folder)) {
      if (entry.path().native().ends_with(".metadata.json")) {
        files.push_back(entry.path().lexically_normal());
      }
    }
  }
  std::ranges::sort(files, [](const auto& one, const auto& other) {
    return precedes_naturally(one.native(), other.native());
  });
  return files;
}

LogFormat iceberg_metadata_format() {
  return {.name = "iceberg_metadata",
          .help = "an Iceberg table's metadata.json: writes only",
          .recognises = is_iceberg_metadata,
          .read = read_iceberg_metadata,
          .files_may_overlap = true};
}

LogFormat iceberg_snapshots_format() {
  return {.name = "iceberg_snapshots",
          .help = "an export of an Iceberg table's snapshots table: writes only",
          .recognises = [](OpenLog& log) { return log.has_columns(snapshot_columns()); },
          .read = read_iceberg_snapshots,
          .files_may_overlap = true};
}

}  // namespace lakesim
