// The Hive Metastore's audit log. It records calls, not queries, and Spark asks for a table up to
// a dozen times in one statement. Replaying each call would show hits that no TTL has earned, so
// a client's calls on one table that follow each other closely are taken as one query.
#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <initializer_list>

#include "workloads/logs/formats/hive_audit_call.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

class HiveAuditReader {
 public:
  HiveAuditReader(OpenLog& log, LogSink& sink)
      : input_(log.input), window_(log.settings.query_window), sink_(sink) {}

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
      return "not an audit line";
    }
    const std::optional<Action> action = action_of(call->method);
    if (!action && (!is_read(call->method) || call->tables.empty())) {
      return "call that neither reads nor changes a table";
    }
    const Timestamp time = sink_.time(call->time);
    while (!open_.empty() && std::chrono::abs(time - open_.front().start) > window_) {
      close_oldest();
    }
    if (action) {
      return write(time, *action, *call);
    }
    for (const std::string& table : call->tables) {
      read(time, table, *call);
    }
    return kUsed;
  }

  void finish() {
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

  static bool starts_with_any(std::string_view method,
                              std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto start) { return method.starts_with(start); });
  }

  static bool is_read(std::string_view method) {
    return method == "get_table" ||
           (starts_with_any(
                method, {"get_table_req", "get_multi_table", "get_table_objects", "get_partition",
                         "get_num_partitions", "get_fields", "get_schema"}) &&
            method.find("statistics") == std::string_view::npos);
  }

  static std::optional<Action> action_of(std::string_view method) {
    if (starts_with_any(method, {"add_partition", "append_partition"})) {
      return Action::add_partition;
    }
    if (method.starts_with("drop_partition")) {
      return Action::drop_partition;
    }
    if (starts_with_any(method, {"alter_partition", "truncate_table"})) {
      return Action::replace_files;
    }
    if (starts_with_any(method, {"alter_table", "drop_table"})) {
      return Action::alter_schema;
    }
    return std::nullopt;
  }

  void read(Timestamp time, const std::string& table, const HiveAuditCall& call) {
    OpenQuery*& query = by_client_[std::pair(call.client, table)];
    if (query == nullptr) {
      query = &open_.emplace_back(OpenQuery{{call.client, table}, time});
    }
    // The calls that end in `ps` take the first few values, and may match many partitions.
    const bool fetches_one =
        call.method == "get_partition" ||
        starts_with_any(call.method, {"get_partition_with", "get_partition_by"});
    if (fetches_one && !call.partition.empty()) {
      query->partitions.push_back({sink_.target(table, call.partition, PartitionSpelling::values)});
    } else if (fetches_one || (call.method.starts_with("get_partitions") &&
                               !call.method.starts_with("get_partitions_names"))) {
      query->lists_partitions = true;
    }
  }

  // Some writes are logged without their table or partition, which the client has just fetched.
  RowFate write(Timestamp time, Action action, const HiveAuditCall& call) {
    const auto latest = std::find_if(open_.rbegin(), open_.rend(), [&](const OpenQuery& query) {
      const auto& [client, table] = query.client_and_table;
      return client == call.client && (call.tables.empty() || table == call.tables.front());
    });
    if (call.tables.empty() && latest == open_.rend()) {
      return "write that names no table";
    }
    const std::string& table =
        call.tables.empty() ? latest->client_and_table.second : call.tables.front();
    const bool was_fetched = call.method == "alter_partition" && call.partition.empty() &&
                             latest != open_.rend() && !latest->partitions.empty();
    sink_.write({time, action,
                 was_fetched ? latest->partitions.back().target
                             : sink_.target(table, call.partition, PartitionSpelling::values)});
    return kUsed;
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
  std::optional<std::string_view> line_;
  std::deque<OpenQuery> open_;  // In the order of their first calls.
  absl::flat_hash_map<std::pair<std::string, std::string>, OpenQuery*> by_client_;
};

bool is_hive_audit_log(OpenLog& log) {
  // A whole metastore log opens with much else.
  const std::string_view opening = log.input.peek(std::size_t{1} << 20);
  const std::size_t user = opening.find("ugi=");
  return user != std::string_view::npos && opening.find("cmd=", user) != std::string_view::npos;
}

void read_hive_audit_log(OpenLog& log, LogSink& sink) {
  HiveAuditReader reader(log, sink);
  sink.each_row(reader, [&] { return reader.take(); });
  reader.finish();
  sink.caveat(
      "A metastore audit log is taken behind the engines' caches and holds only their misses. It "
      "understates demand and hit rates, and cannot judge a TTL shorter than the one in force.");
  sink.caveat(fmt::format(
      "The audit log has calls, not queries: a client's calls on one table within {} count as one "
      "query. It omits some writes, and does not show how files changed.",
      rounded(log.settings.query_window)));
}

}  // namespace

LogFormat hive_audit_log_format() {
  return {.name = "hive_audit",
          .help = "the audit log of a Hive 2, 3 or 4 Metastore",
          .recognises = is_hive_audit_log,
          .read = read_hive_audit_log};
}

}  // namespace lakesim
