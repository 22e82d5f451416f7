// The Hive Metastore's audit log. It records calls, not queries, and Spark asks for a table up to
// a dozen times in one statement. Replaying each call would show hits that no TTL has earned, so
// a client's calls on one table that follow each other closely are taken as one query.
#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "workloads/logs/formats/metastore/hive_audit_call.h"
#include "workloads/logs/formats/metastore/hive_audit_writes.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

constexpr Duration kUsualAuditWindow = std::chrono::seconds(1);

class HiveAuditReader {
 public:
  HiveAuditReader(Input& input, Duration window, LogSink& sink)
      : input_(input), window_(window), sink_(sink), writes_(window, sink) {}

  bool next() {
    do {
      line_ = input_.next_line();
    } while (line_ && without_blanks(*line_).empty());
    return line_.has_value();
  }
  const SourceLocation& location() const { return input_.location(); }

  RowFate take() {
    auto call = read_audit_call(*line_);
    if (!call) {
      return takes_time_of_call() ? kUsed : "not an audit line";
    }
    const bool reads = is_read(*call) && !call->tables.empty();
    if (!reads && !HiveAuditWrites::takes(*call)) {
      return kNeitherReadsNorChanges;
    }
    const Timestamp time = sink_.time(call->time);
    while (!open_.empty() && std::chrono::abs(time - open_.front().start) > window_) {
      close_oldest();
    }
    if (!reads) {
      return writes_.take(time, *call);
    }
    for (const std::string& table : call->tables) {
      read(time, table, *call);
    }
    writes_.note_read(time, *call);
    return kUsed;
  }

  void finish() {
    writes_.finish();
    while (!open_.empty()) {
      close_oldest();
    }
  }

 private:
  struct OpenQuery {
    std::pair<std::string, std::string> client_and_table;
    Timestamp start;
    std::vector<ReadClaim> partitions;
    bool lists_partitions = false;  // It fetched some that the log does not name.
  };

  // With its PerfLogger at DEBUG, the metastore ends each call with a line such as
  // `</PERFLOG method=get_table start=... end=... duration=4 ...>`.
  bool takes_time_of_call() {
    const bool is_for_table =
        line_->find("</PERFLOG method=get_table ") != std::string_view::npos ||
        line_->find("</PERFLOG method=get_table_req ") != std::string_view::npos;
    const auto milliseconds = is_for_table ? number_after(*line_, " duration=") : std::nullopt;
    if (milliseconds) {
      sink_.logged_times().table_calls.add(std::chrono::milliseconds(*milliseconds));
    }
    return milliseconds.has_value();
  }

  static bool is_read(const HiveAuditCall& call) {
    return call.method == "get_table" ||
           (call.is_any_of({"get_table_req", "get_multi_table", "get_table_objects",
                            "get_partition", "get_num_partitions", "get_fields", "get_schema"}) &&
            call.method.find("statistics") == std::string_view::npos);
  }

  void read(Timestamp time, const std::string& table, const HiveAuditCall& call) {
    std::pair key(std::string(call.client), table);
    OpenQuery*& query = by_client_[key];
    if (query == nullptr) {
      query = &open_.emplace_back(OpenQuery{std::move(key), time});
    }
    if (call.fetches_one_partition() && !call.partition.empty()) {
      query->partitions.push_back({sink_.target(table, call.partition, PartitionSpelling::values)});
    } else if (call.fetches_one_partition() || (call.method.starts_with("get_partitions") &&
                                                !call.method.starts_with("get_partitions_names"))) {
      query->lists_partitions = true;
    }
  }

  void close_oldest() {
    OpenQuery& query = open_.front();
    if (query.lists_partitions || query.partitions.empty()) {
      query.partitions = {ReadClaim{sink_.target(query.client_and_table.second)}};
    }
    sink_.query({query.start, query.partitions});
    by_client_.erase(query.client_and_table);
    open_.pop_front();
  }

  Input& input_;
  Duration window_;
  LogSink& sink_;
  HiveAuditWrites writes_;
  std::optional<std::string_view> line_;
  std::deque<OpenQuery> open_;  // In the order of their first calls.
  absl::flat_hash_map<std::pair<std::string, std::string>, OpenQuery*> by_client_;
};

bool is_hive_audit_log(OpenLog& log) {
  // A whole metastore log opens with much else.
  const auto has_audit_line = [](std::string_view opening) {
    return holds_text(opening, "ugi=") && holds_text(opening, "cmd=");
  };
  return has_audit_line(log.input.peek(1)) || has_audit_line(log.input.peek(std::size_t{1} << 20));
}

void read_hive_audit_log(OpenLog& log, LogSink& sink) {
  const Duration window = log.settings.query_window.value_or(kUsualAuditWindow);
  HiveAuditReader reader(log.input, window, sink);
  do {
    sink.each_row(reader, [&] { return reader.take(); });
  } while (sink.next_file());
  reader.finish();
  sink.caveat(
      "A metastore audit log is taken behind the engines' caches and holds only their misses. It "
      "understates demand and hit rates, and cannot judge a TTL shorter than the one in force.");
  sink.caveat(fmt::format(
      "The audit log has calls, not queries: a client's calls on one table within {} count as one "
      "query. It has no line for a write that changes only files, such as Trino's INSERT "
      "OVERWRITE.",
      rounded(window)));
}

}  // namespace

LogFormat hive_audit_log_format() {
  return {.name = "hive_audit",
          .help = "the audit log of a Hive 2, 3 or 4 Metastore",
          .recognises = is_hive_audit_log,
          .read = read_hive_audit_log};
}

}  // namespace lakesim
