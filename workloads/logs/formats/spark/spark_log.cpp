// Spark's event log. It has no SQL, but the plan of each execution, whether that came from a
// statement or from a DataFrame. An execution is a query at its start, and its writes land at its
// end.
#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "io/json_input.h"
#include "io/json_tree.h"
#include "workloads/logs/formats/spark/spark_commands.h"
#include "workloads/logs/formats/spark/spark_scans.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/sql/statement_claims.h"

namespace lakesim {
namespace {

constexpr RowFate kOtherSparkEvent = "starts no SQL execution";

// The class in a record's member `Event`, without its package. Most of a log is about tasks, and
// this spares parsing it.
std::string_view spark_event_class(std::string_view record) {
  constexpr std::string_view kMember = "\"Event\"";
  const std::size_t member = record.find(kMember);
  if (member == std::string_view::npos) {
    return {};
  }
  record.remove_prefix(std::min(record.find('"', member + kMember.size()), record.size() - 1) + 1);
  const std::string_view name = record.substr(0, record.find('"'));
  return name.substr(name.rfind('.') + 1);
}

// Spark wraps these codecs in the block formats of Java libraries.
std::string_view java_codec_of(Input& input) {
  const std::string_view start = input.peek(8);
  return start.starts_with("LZ4Block")                      ? "lz4"
         : start.starts_with("\x82SNAPPY")                  ? "snappy"
         : start.starts_with(std::string_view("ZV\x01", 3)) ? "lzf"
                                                            : "";
}

class SparkReader {
 public:
  explicit SparkReader(LogSink& sink) : sink_(&sink), tables_(sink) {}

  RowFate take(std::string_view record) {
    const std::string_view event = spark_event_class(record);
    if (event.empty() || !without_blanks(record).ends_with('}')) {
      throw InputError(quote(record) + " is not a whole event of Spark's");
    }
    switch (sql_word(event)) {
      case "SparkListenerSQLExecutionStart"_sql:
        return start_execution(json_.parse(record));
      case "SparkListenerDriverAccumUpdates"_sql:
        note_written_files(json_.parse(record));
        break;
      case "SparkListenerSQLExecutionEnd"_sql:
        end_execution(json_.parse(record));
        break;
      case "CreateTableEvent"_sql:
        return note_catalog_change(json_.parse(record), Action::create_table);
      case "DropTableEvent"_sql:
        return note_catalog_change(json_.parse(record), Action::drop_table);
      case "SparkListenerLogStart"_sql:
        end_application();
        break;
      case "SparkListenerEnvironmentUpdate"_sql:
        overwrite_mode_ =
            json_.parse(record)["Spark Properties"]["spark.sql.sources.partitionOverwriteMode"]
                .text();
        break;
      case "SparkListenerApplicationStart"_sql:
        start_application(json_.parse(record));
        break;
      default:
        break;
    }
    return kOtherSparkEvent;
  }

  void finish() {
    end_application();
    if (applications_ > 1) {
      sink_->caveat(fmt::format(
          "The queries of {} are replayed against the same caches. In Spark, each application and "
          "session starts with empty caches of its own, so hit rates and staleness are overstated. "
          "To judge one long-running application, give only its log.",
          counted(applications_, "Spark application")));
    }
  }

 private:
  // An execution that has started and not ended, and that changes a table.
  struct Execution {
    SparkCommand command;
    std::int64_t root = 0;  // The execution that it is part of, or itself.
    std::optional<std::int64_t> files;
    std::optional<std::int64_t> bytes;
  };

  static std::int64_t number_in(JsonValue event, std::string_view member) {
    const auto number = event[member].integer();
    if (!number) {
      throw InputError(fmt::format("has no whole number in {}", member));
    }
    return *number;
  }

  // Also claims the catalog's changes, whose events have no time of their own.
  void advance_to(JsonValue event) {
    const std::chrono::milliseconds time(number_in(event, "time"));
    if (time.count() < 0 || time > std::chrono::years(140)) {
      throw InputError(fmt::format("the time {} is out of range", time.count()));
    }
    time_ = time;
    claim_catalog_changes();
  }

  void claim_catalog_changes() {
    for (WriteClaim& change : catalog_changes_) {
      change.time = *time_;
      sink_->write(change);
    }
    catalog_changes_.clear();
  }

  std::string id_of(std::int64_t execution) const {
    return fmt::format("{}/{}", application_id_, execution);
  }

  void start_application(JsonValue event) {
    application_id_ = event["App ID"].text();
    application_name_ = event["App Name"].text();
  }

  void end_application() {
    if (time_) {
      claim_catalog_changes();
    }
    catalog_changes_.clear();
    time_.reset();
    running_.clear();
    scans_.start_application();
    application_id_ = application_name_ = overwrite_mode_ = "";
    has_queries_ = false;
  }

  RowFate start_execution(JsonValue event) {
    const std::int64_t id = number_in(event, "executionId");
    const std::int64_t root = event["rootExecutionId"].integer().value_or(id);
    if (!event["sparkPlanInfo"].is_object()) {
      throw InputError("has no sparkPlanInfo");
    }
    advance_to(event);
    // This repeats the plan of a command that has already run, to return its rows.
    if (event["sparkPlanInfo"]["nodeName"].text() == "CommandResult") {
      return "neither reads nor changes a table";
    }
    SparkCommand command = commands_.command_of(event, overwrite_mode_);
    std::span<const ReadClaim> reads = scans_.reads_of(event["sparkPlanInfo"], *time_);
    const ReadClaim inspection{command.inspected.value_or(0), ReadEvidence::inspected};
    reads = command.inspected ? std::span(&inspection, 1) : reads;
    if (!reads.empty()) {
      sink_->query({.time = *time_, .reads = reads, .id = id_of(id), .stream = application_name_});
      applications_ += std::exchange(has_queries_, true) ? 0 : 1;
    }

    // CREATE TABLE AS fills the table's folder first. Nobody can see that until the table is there.
    if (command.writes_to_path && any_running([&](const Execution& other) {
          return other.root == root && other.command.creates_table;
        })) {
      command.writes.clear();
    }
    const RowFate fate = !reads.empty() || !command.writes.empty() ? kUsed
                         : command.is_understood ? "neither reads nor changes a table"
                                                 : kNotUnderstood;
    if (!command.writes.empty() || command.creates_table || command.creates_view) {
      // Spark drops events when it is overloaded, so some executions never end.
      constexpr std::size_t kMostRunning = 10'000;
      if (running_.size() == kMostRunning) {
        running_.erase(
            std::ranges::min_element(running_, {}, [](auto& each) { return each.first; }));
      }
      running_[id] = {std::move(command), root};
    }
    return fate;
  }

  template <class Test>
  bool any_running(Test test) const {
    return std::ranges::any_of(running_, [&](const auto& each) { return test(each.second); });
  }

  // The updates are pairs of an accumulator's id and its value.
  void note_written_files(JsonValue event) {
    const auto found = running_.find(number_in(event, "executionId"));
    if (found == running_.end()) {
      return;
    }
    Execution& execution = found->second;
    event["accumUpdates"].each_item([&](JsonValue update) {
      const std::optional<std::int64_t> accumulator = update.front().integer();
      std::optional<std::int64_t> value;
      update.each_item([&](JsonValue item) { value = item.integer(); });
      if (accumulator && accumulator == execution.command.files_accumulator) {
        execution.files = value;
      } else if (accumulator && accumulator == execution.command.bytes_accumulator) {
        execution.bytes = value;
      }
    });
  }

  void end_execution(JsonValue event) {
    const std::int64_t id = number_in(event, "executionId");
    advance_to(event);
    const auto ended = running_.extract(id);
    if (ended.empty() || !event["errorMessage"].text().empty()) {
      return;
    }
    const auto& [command, root, files, bytes] = ended.mapped();
    // Before release 3.4 an end has no error message, but a failed insert reports no files.
    if (!event.has("errorMessage") && command.files_accumulator && !files) {
      return;
    }
    const std::string commit = id_of(id);
    for (WriteClaim write : command.writes) {
      if (files == 0 && write.action == Action::append_file) {
        continue;
      }
      write.time = *time_;
      write.id = commit;
      write.origin = WriteOrigin::logging_engine;
      if (files > 0 && bytes >= files && *bytes <= kLargest.count) {
        write.size = Bytes{*bytes / *files};
      }
      sink_->write(write);
    }
  }

  RowFate note_catalog_change(JsonValue event, Action action) {
    const auto table =
        tables_.named(fmt::format("{}.{}", event["database"].text(), event["name"].text()));
    if (!table || any_running([](const Execution& each) { return each.command.creates_view; })) {
      return "neither reads nor changes a table";
    }
    catalog_changes_.push_back({.action = action,
                                .target = tables_.target(*table),
                                .origin = WriteOrigin::logging_engine});
    return kUsed;
  }

  LogSink* sink_;
  JsonTree json_;
  SparkTables tables_;
  SparkScans scans_{tables_, *sink_};
  SparkCommands commands_{tables_, *sink_};
  std::int64_t applications_ = 0;  // That have queries.

  // Of the current application:
  std::string application_id_;
  std::string application_name_;
  std::string overwrite_mode_;
  bool has_queries_ = false;
  std::optional<Timestamp> time_;  // Of its latest execution's start or end.
  absl::flat_hash_map<std::int64_t, Execution> running_;
  std::vector<WriteClaim> catalog_changes_;
};

bool is_spark_log(OpenLog& log) {
  const std::string_view opening = without_blanks(log.input.peek(1).substr(0, 1024));
  return (starts_as_json(log.input) && spark_event_class(opening).starts_with("SparkListener")) ||
         (opening.starts_with("{\"Event\":\"org.apache.spark.")) ||
         !java_codec_of(log.input).empty();
}

// An application's log is rolled into several files, so one reader takes them all.
void read_spark_log(OpenLog& log, LogSink& sink) {
  SparkReader reader(sink);
  do {
    if (const std::string_view codec = java_codec_of(log.input); !codec.empty()) {
      throw InputError(
          {log.input.location().file},
          fmt::format("is compressed with Spark's {} codec, which lakesim cannot read; "
                      "set spark.eventLog.compression.codec to zstd",
                      codec));
    }
    JsonRecords records(log.input);
    sink.each_row(records, [&] { return reader.take(records.text()); });
  } while (sink.next_file());
  reader.finish();
  sink.note_engine_log();
}

}  // namespace

LogFormat spark_log_format() {
  return {.name = "spark",
          .help = "Spark's event logs: a file, or a folder of them",
          .recognises = is_spark_log,
          .read = read_spark_log,
          .files_may_overlap = true};
}

}  // namespace lakesim
