// The Hive Metastore's NOTIFICATION_LOG table, as a stream of writes.
#include <absl/strings/ascii.h>

#include "io/json_input.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

// What matters of a table or partition that a message holds in Thrift's JSON, where fields go by
// number.
struct MetastoreObject {
  std::string columns;
  std::string location;
  std::string snapshot;  // Iceberg's pointer.
  std::optional<std::int64_t> files;
  std::optional<std::int64_t> bytes;

  MetastoreObject(JsonParser& json, std::string_view text, bool is_table) {
    const std::string storage = json.text_at(text, {is_table ? "7" : "6", "rec"});
    columns = json.text_at(storage, {"1"});
    location = json.text_at(storage, {"2", "str"});
    const std::string map = json.text_at(text, {is_table ? "9" : "7", "map"});
    const auto typed = json.parse(map);  // The two types, the count, and the entries.
    const std::string entries(typed.empty() ? "" : typed.back().text);
    const auto parameters = json.parse(entries);
    const auto count = [&](std::string_view name) {
      const std::string_view value = json_member(parameters, name);
      return value.empty() || value.starts_with('-') ? std::nullopt
                                                     : std::optional(count_in_cell(value));
    };
    snapshot = json_member(parameters, "metadata_location");
    files = count("numFiles");
    bytes = count("totalSize");
  }
};

class NotificationReader {
 public:
  enum Column : std::uint8_t { kTime, kType, kDatabase, kTable, kMessage };

  static std::vector<WantedColumn> columns() {
    return {{{"EVENT_TIME"}, true},
            {{"EVENT_TYPE"}, true},
            {{"DB_NAME"}, true},
            {{"TBL_NAME"}, true},
            {{"MESSAGE"}}};
  }

  NotificationReader(const Rows& row, LogSink& sink) : row_(row), sink_(sink) {}

  RowFate take() {
    const Timestamp time = sink_.time(row_[kTime]);
    const std::string type = absl::AsciiStrToUpper(std::string(row_[kType]));
    if (is_null_cell(row_[kTable]) ||
        !(type.ends_with("_PARTITION") || type == "INSERT" || type == "ALTER_PARTITIONS" ||
          type == "ALTER_TABLE" || type == "DROP_TABLE")) {
      return "changes no table";
    }
    const auto message = read_message();
    const std::optional<Action> action = action_of(type, message);
    if (!action) {
      return "changes only statistics or properties";
    }
    const std::string table =
        absl::AsciiStrToLower(std::string(row_[kDatabase]).append(".").append(row_[kTable]));
    for (const std::string& partition : partitions_in(message)) {
      sink_.write({time, *action, sink_.target(table, partition, PartitionSpelling::values)});
    }
    return kUsed;
  }

 private:
  std::span<const JsonPart> read_message() {
    const std::string_view cell = row_[kMessage];
    if (!cell.starts_with('{')) {
      sink_.caveat(
          "Some notifications have no readable MESSAGE, as when it is compressed. Their writes go "
          "to the newest partition, and their drops to the oldest.");
      return {};
    }
    // MySQL's and PostgreSQL's text exports double each backslash, and saving one as CSV keeps
    // that.
    const std::size_t backslash = cell.find('\\');
    const bool doubled =
        backslash != std::string_view::npos &&
        cell.substr(backslash).starts_with(row_.delimiter() == '\t' ? R"(\\)" : R"(\\")");
    return doubled ? message_.parse(without_backslashes(cell)) : message_.parse(cell);
  }

  std::optional<Action> action_of(const std::string& type, std::span<const JsonPart> message) {
    if (type == "INSERT") {
      return json_member(message, "replace") == "true" ? Action::replace_files
                                                       : Action::append_file;
    }
    if (type.starts_with("ALTER_")) {
      return json_member(message, "isTruncateOp") == "true"
                 ? Action::replace_files
                 : alteration(type == "ALTER_TABLE", message);
    }
    if (type == "DROP_TABLE") {
      return Action::alter_schema;
    }
    return type == "DROP_PARTITION" ? Action::drop_partition : Action::add_partition;
  }

  // Engines alter a table or partition after every write, so what changed has to be worked out.
  std::optional<Action> alteration(bool is_table, std::span<const JsonPart> message) {
    const std::string object = is_table ? "tableObj" : "partitionObj";
    const MetastoreObject before(inner_, json_member(message, object + "BeforeJson"), is_table);
    const MetastoreObject after(inner_, json_member(message, object + "AfterJson"), is_table);
    if (before.snapshot != after.snapshot) {
      return Action::commit_snapshot;
    }
    if (is_table && before.columns != after.columns) {
      return Action::alter_schema;
    }
    if (before.location != after.location) {
      return Action::move_partition;
    }
    if (!before.files || !after.files || !before.bytes || !after.bytes) {
      return is_table ? Action::alter_schema : Action::replace_files;
    }
    if (before.files == after.files && before.bytes == after.bytes) {
      return std::nullopt;
    }
    const bool grew = after.files > before.files && after.bytes > before.bytes;
    return grew ? Action::append_file : Action::replace_files;
  }

  static std::string partition_name(std::span<const JsonPart> values) {
    std::string name;
    for (const JsonPart& value : values) {
      name.append(name.empty() ? "" : "/").append(value.name);
      name.append(value.name.empty() ? "" : "=").append(value.text);
    }
    return name;
  }

  // At least one name, which is empty if the message gives none.
  std::vector<std::string> partitions_in(std::span<const JsonPart> message) {
    std::vector<std::string> names;
    for (const JsonPart& partition : list_.parse(json_member(message, "partitions"))) {
      names.push_back(partition_name(inner_.parse(partition.text)));
    }
    for (const std::string_view member : {"keyValues", "partitionKeyValues", "partKeyVals"}) {
      if (names.empty() && !json_member(message, member).empty()) {
        names.push_back(partition_name(inner_.parse(json_member(message, member))));
      }
    }
    if (names.empty()) {
      const std::string list = inner_.text_at(json_member(message, "ptnObjJson"), {"1", "lst"});
      const auto typed = inner_.parse(list);  // The type, the count, and the values.
      names.push_back(typed.size() > 2 ? partition_name(typed.subspan(2)) : "");
    }
    return names;
  }

  const Rows& row_;
  LogSink& sink_;
  JsonParser message_, list_, inner_;
};

void read_notification_log(OpenLog& log, LogSink& sink) {
  const auto rows = open_rows(log.input, NotificationReader::columns());
  sink.use_times(rows->decimal_mark());
  NotificationReader reader(*rows, sink);
  sink.each_row(*rows, [&] { return reader.take(); });
  sink.caveat(
      "NOTIFICATION_LOG has no row for files that change in storage without a metastore call, such "
      "as an overwrite in place. A list of object versions shows those.");
}

}  // namespace

LogFormat notification_log_format() {
  return {.name = "notification_log",
          .help = "the Hive Metastore's NOTIFICATION_LOG table: writes only",
          .recognises =
              [](OpenLog& log) { return has_columns(log.input, NotificationReader::columns()); },
          .read = read_notification_log};
}

}  // namespace lakesim
