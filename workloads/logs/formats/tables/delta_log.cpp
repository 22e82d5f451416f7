#include "workloads/logs/formats/tables/delta_log.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "io/json_input.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

// A commit's file is named by its version, in this many digits.
constexpr std::size_t kVersionDigits = 20;

bool is_named_as_delta_commit(const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  return file.extension() == ".json" && stem.size() == kVersionDigits &&
         std::ranges::all_of(stem, absl::ascii_isdigit);
}

class DeltaLogReader {
 public:
  DeltaLogReader(LogSink& sink, const std::filesystem::path& first_commit)
      : sink_(&sink),
        place_(
            place_of_object(std::filesystem::absolute(first_commit).lexically_normal().string())),
        knows_all_files_(first_commit.stem() == std::string(kVersionDigits, '0')) {
    place_.partition.clear();
    sink.describe(sink.target(place_), {.table_format = TableFormat::delta});
  }

  void read_commit(Input& input, const std::filesystem::path& file) {
    commit_ = {};
    while (const auto line = input.next_line()) {
      at_location(input.location(), "", [&] { take_action(*line); });
    }
    at_location({file.string()}, "", [&] { claim_commit(file.stem().string()); });
  }

 private:
  // What one commit does to one partition.
  struct PartitionChange {
    std::int64_t added = 0;
    std::int64_t removed = 0;
    bool changes_rows = false;
  };

  struct DeltaCommit {
    std::optional<std::chrono::milliseconds> time;
    std::string operation;
    bool has_metadata = false;
    std::map<std::string, PartitionChange> partitions;
  };

  void take_action(std::string_view line) {
    for (const JsonPart& action : line_.parse(line)) {
      if (action.kind != JsonPart::Kind::object) {
        continue;
      }
      const auto members = action_.parse(action.text);
      if (action.name == "commitInfo") {
        const std::string_view exact = json_member(members, "inCommitTimestamp");
        commit_.time.emplace(
            count_in_cell(exact.empty() ? json_member(members, "timestamp") : exact));
        commit_.operation = json_member(members, "operation");
      } else if (action.name == "metaData") {
        commit_.has_metadata = true;
        partition_columns_.clear();
        for (const JsonPart& column : values_.parse(json_member(members, "partitionColumns"))) {
          partition_columns_.emplace_back(column.text);
        }
      } else if (action.name == "add" || action.name == "remove") {
        PartitionChange& change =
            commit_.partitions[partition_named_by(json_member(members, "partitionValues"))];
        ++(action.name == "add" ? change.added : change.removed);
        change.changes_rows |= json_member(members, "dataChange") != "false";
      }
    }
  }

  // A writer may give the values in any order, so they are put in the order of the table's columns.
  std::string partition_named_by(std::string_view values) {
    std::map<std::ptrdiff_t, std::string> in_order;
    for (const JsonPart& value : values_.parse(values)) {
      auto column = std::ranges::find(partition_columns_, value.name);
      if (column == partition_columns_.end()) {
        column = partition_columns_.emplace(column, value.name);
      }
      const bool is_null = value.kind == JsonPart::Kind::null;
      in_order[column - partition_columns_.begin()] =
          *column + "=" + std::string(is_null ? "__HIVE_DEFAULT_PARTITION__" : value.text);
    }
    std::string name;
    for (const auto& [position, part] : in_order) {
      name += (name.empty() ? "" : "/") + part;
    }
    return name;
  }

  Action action_for(const std::string& partition, const PartitionChange& change) {
    std::int64_t& files = live_files_[partition];
    const bool was_empty = files == 0;
    files += change.added - change.removed;
    if (!change.changes_rows) {
      return Action::compact;
    }
    if (knows_all_files_ && !partition.empty() && was_empty != (files == 0)) {
      return was_empty ? Action::add_partition : Action::drop_partition;
    }
    return change.removed > 0 ? Action::replace_files : Action::append_file;
  }

  void claim_commit(const std::string& version) {
    if (!commit_.time || *commit_.time > std::chrono::years(250)) {
      throw InputError("has no commitInfo with a timestamp, so the commit's time is unknown");
    }
    bool is_used = false;
    const auto claim = [&](Action action, const std::string& partition) {
      ObjectPlace place = place_;
      place.partition = partition;
      sink_->write({.time = *commit_.time,
                    .action = action,
                    .target = sink_->target(place),
                    .id = version,
                    .adds_if_new = !knows_all_files_});
      is_used = true;
    };
    if (commit_.has_metadata) {
      claim(Action::alter_schema, "");
    }
    for (const auto& [partition, change] : commit_.partitions) {
      claim(action_for(partition, change), partition);
    }
    if (commit_.operation == "VACUUM END") {
      claim(Action::expire_snapshots, "");
    }
    sink_->account(is_used ? kUsed : "changes no files");
  }

  LogSink* sink_;
  ObjectPlace place_;
  bool knows_all_files_;  // The log goes back to the table's first commit.
  std::vector<std::string> partition_columns_;
  absl::flat_hash_map<std::string, std::int64_t> live_files_;  // By partition.
  DeltaCommit commit_;
  JsonParser line_;
  JsonParser action_;
  JsonParser values_;
};

void read_delta_log(OpenLog& log, LogSink& sink) {
  std::optional<DeltaLogReader> reader;
  std::filesystem::path folder;  // A log may hold the commits of several tables.
  do {
    const std::filesystem::path commit = log.current_file();
    if (!is_named_as_delta_commit(commit)) {
      throw InputError({log.input.location().file},
                       "is not a _delta_log folder with commits in it, nor one of the commits");
    }
    if (!reader || commit.parent_path() != folder) {
      folder = commit.parent_path();
      reader.emplace(sink, commit);
    }
    reader->read_commit(log.input, commit);
  } while (sink.next_file());
}

}  // namespace

std::vector<std::filesystem::path> delta_commit_files(const std::filesystem::path& folder) {
  std::error_code not_a_folder;
  const std::filesystem::path inner = folder / "_delta_log";
  std::vector<std::filesystem::path> commits;
  for (const auto& entry : std::filesystem::directory_iterator(
           std::filesystem::is_directory(inner, not_a_folder) ? inner : folder, not_a_folder)) {
    if (is_named_as_delta_commit(entry.path())) {
      commits.push_back(entry.path());
    }
  }
  std::ranges::sort(commits);
  return commits;
}

LogFormat delta_log_format() {
  return {.name = "delta_log",
          .help = "a Delta table's _delta_log folder: writes only",
          .recognises = [](OpenLog& log) { return is_named_as_delta_commit(log.current_file()); },
          .read = read_delta_log};
}

}  // namespace lakesim
