// The Hive Metastore's NOTIFICATION_LOG table, as a stream of writes.
#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>
#include <array>
#include <deque>

#include "io/gunzip.h"
#include "io/json_tree.h"
#include "workloads/logs/formats/metastore/metastore_object.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

// Hive logs one insert both as an INSERT and as an ALTER, within about this time.
constexpr Duration kInsertAndAlter = std::chrono::seconds(2);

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
    constexpr std::array<std::string_view, 8> kChanges{
        "CREATE_TABLE",  "ALTER_TABLE",     "DROP_TABLE",       "INSERT",
        "ADD_PARTITION", "ALTER_PARTITION", "ALTER_PARTITIONS", "DROP_PARTITION"};
    if (is_null_cell(row_[kTable]) || std::ranges::find(kChanges, type) == kChanges.end()) {
      return "changes no table";
    }
    const JsonValue message = read_message();
    std::string table =
        absl::AsciiStrToLower(std::string(row_[kDatabase]).append(".").append(row_[kTable]));
    TableTraits traits;
    std::optional<MetastoreChange> change;
    if (type.starts_with("ALTER_")) {
      const bool is_table = type == "ALTER_TABLE";
      const std::string object = is_table ? "tableObj" : "partitionObj";
      const MetastoreObject before = object_in(message[object + "BeforeJson"], is_table);
      const MetastoreObject after = object_in(message[object + "AfterJson"], is_table);
      change = is_set(message["isTruncateOp"]) ? MetastoreChange{Action::replace_files}
                                               : change_between(before, after, is_table);
      table = before.name != after.name && before.is_known ? before.name
                                                           : table;  // The row has the new name.
      traits = after.traits;
    } else if (type.ends_with("_TABLE")) {
      const MetastoreObject object = object_in(message["tableObjJson"], true);
      if (object.is_view || message["tableType"].text() == "VIRTUAL_VIEW") {
        return "changes no table";
      }
      change = {type == "CREATE_TABLE" ? Action::create_table : Action::drop_table};
      traits = object.traits;
    } else if (type == "INSERT") {
      change = {is_set(message["replace"]) ? Action::replace_files : Action::append_file};
    } else {
      change = {type == "DROP_PARTITION" ? Action::drop_partition : Action::add_partition};
    }
    if (!change) {
      return "changes only statistics or properties";
    }
    for (const std::string& partition : partitions_in(message)) {
      const TargetId target = sink_.target(table, partition, PartitionSpelling::values);
      sink_.describe(target, traits);
      hold({.time = time, .action = change->action, .target = target, .is_guess = change->is_guess},
           type == "INSERT");
    }
    return kUsed;
  }

  void finish() {
    for (const HeldWrite& held : held_) {
      sink_.write(held.claim);
    }
  }

 private:
  struct HeldWrite {
    WriteClaim claim;
    bool is_insert;
  };

  // Keeps a write back until no other row can be about the same insert.
  void hold(const WriteClaim& claim, bool is_insert) {
    while (!held_.empty() &&
           std::chrono::abs(claim.time - held_.front().claim.time) > kInsertAndAlter) {
      const auto latest = unpaired_.find(held_.front().claim.target);
      if (latest != unpaired_.end() && latest->second == &held_.front()) {
        unpaired_.erase(latest);
      }
      sink_.write(held_.front().claim);
      held_.pop_front();
    }
    if (claim.action != Action::append_file && claim.action != Action::replace_files) {
      held_.push_back({claim, false});
      return;
    }
    HeldWrite*& other = unpaired_[claim.target];
    if (other == nullptr || other->is_insert == is_insert) {
      other = &held_.emplace_back(HeldWrite{claim, is_insert});
      return;
    }
    other->claim = is_insert ? claim : other->claim;
    unpaired_.erase(claim.target);
  }

  // Hive writes its flags as strings.
  static bool is_set(JsonValue flag) { return flag.is_true() || flag.text() == "true"; }

  // A message holds Thrift's JSON as a string. The result is valid until the next call.
  JsonValue thrift_in(JsonValue member) {
    return member.is_object() ? member : thrift_.parse(member.text());
  }
  MetastoreObject object_in(JsonValue member, bool is_table) {
    return MetastoreObject::of_thrift(thrift_in(member), is_table);
  }

  JsonValue read_message() {
    const std::string_view cell = row_[kMessage];
    if (is_null_cell(cell)) {
      sink_.caveat(
          "Some notifications have no MESSAGE, so their partitions are unknown. Their writes go to "
          "the newest partition, and their drops to the oldest. Export that column too.");
      return {};
    }
    if (!cell.starts_with('{')) {  // Hive 4 compresses its messages by default.
      std::string compressed;
      if (!absl::Base64Unescape(std::string(cell), &compressed)) {
        throw InputError("the MESSAGE is neither JSON nor gzip in base64");
      }
      decompressed_ = gunzipped(compressed, "the MESSAGE");
      return message_.parse(decompressed_);
    }
    // MySQL's and PostgreSQL's text exports double each backslash, and saving one as CSV keeps
    // that.
    const std::size_t backslash = cell.find('\\');
    const bool doubled =
        backslash != std::string_view::npos &&
        cell.substr(backslash).starts_with(row_.delimiter() == '\t' ? R"(\\)" : R"(\\")");
    return doubled ? message_.parse(without_backslashes(cell)) : message_.parse(cell);
  }

  // `values` maps each column to its value.
  static std::string partition_name(JsonValue values) {
    std::string name;
    std::string number;
    values.each_member([&](std::string_view column, JsonValue value) {
      name.append(name.empty() ? "" : "/").append(column).append("=");
      name.append(value.text_or_number(number));
    });
    return name;
  }

  // At least one name, which is empty if the message gives none. Valid until the next call.
  std::span<const std::string> partitions_in(JsonValue message) {
    names_.clear();
    message["partitions"].each_item(
        [&](JsonValue partition) { names_.push_back(partition_name(partition)); });
    for (const std::string_view member : {"keyValues", "partitionKeyValues", "partKeyVals"}) {
      if (names_.empty() && message[member]) {
        names_.push_back(partition_name(message[member]));
      }
    }
    if (names_.empty()) {
      // The list's type and length come before its values.
      std::string& name = names_.emplace_back();
      int position = 0;
      thrift_in(message["ptnObjJson"])["1"]["lst"].each_item([&](JsonValue value) {
        if (++position > 2) {
          name.append(position == 3 ? "" : "/").append(value.text());
        }
      });
    }
    return names_;
  }

  const Rows& row_;
  LogSink& sink_;
  JsonTree message_, thrift_;
  std::vector<std::string> names_;
  std::string decompressed_;
  std::deque<HeldWrite> held_;
  absl::flat_hash_map<TargetId, HeldWrite*> unpaired_;  // The latest INSERT or ALTER of each.
};

void read_notification_log(OpenLog& log, LogSink& sink) {
  const auto rows = log.rows(NotificationReader::columns());
  sink.use_times(rows->decimal_mark());
  NotificationReader reader(*rows, sink);
  sink.each_row(*rows, [&] { return reader.take(); });
  reader.finish();
  sink.caveat(
      "NOTIFICATION_LOG has no row for files that change in storage without a metastore call, such "
      "as an overwrite in place. A list of object versions shows those.");
}

}  // namespace

LogFormat notification_log_format() {
  return {.name = "notification_log",
          .help = "the Hive Metastore's NOTIFICATION_LOG table: writes only",
          .recognises = [](OpenLog& log) { return log.has_columns(NotificationReader::columns()); },
          .read = read_notification_log,
          .files_may_overlap = true};
}

}  // namespace lakesim
