// Trino's and Presto's QueryCompletedEvent, as the HTTP, Kafka and MySQL listeners record it.
#include <absl/strings/ascii.h>

#include <algorithm>

#include "io/json_input.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"
#include "workloads/logs/sql/sql_statement.h"

namespace lakesim {
namespace {

class TrinoReader {
 public:
  enum Column : std::uint8_t {
    kMarker,
    kEnvelope,
    kCreated,
    kEnded,
    kMetadata,
    kContext,
    kIo,
    kId,
    kState,
    kQuery,
    kSchema,
    kSession,
    kInputs,
    kOutput,  // The MySQL listener's.
  };

  static std::vector<WantedColumn> columns() {
    return {
        {{"createTime", "ioMetadata", "eventPayload", "queryCompletedEvent", "inputs_json"}, true},
        {{"eventPayload", "queryCompletedEvent"}},
        {{"createTime"}},
        {{"endTime"}},
        {{"metadata"}},
        {{"context"}},
        {{"ioMetadata"}},
        {{"query_id"}},
        {{"query_state"}},
        {{"query"}},
        {{"schema"}},
        {{"session_properties_json"}},
        {{"inputs_json"}},
        {{"output_json"}}};
  }

  static bool recognises(OpenLog& log) {
    // createTime alone, which a QueryCreatedEvent has, is too common a name.
    const std::vector<WantedColumn> completed{
        {{"ioMetadata", "eventPayload", "queryCompletedEvent", "inputs_json"}, true}};
    const std::vector<WantedColumn> created{{{"createTime"}, true}, {{"metadata"}, true}};
    return has_columns(log.input, completed) || has_columns(log.input, created);
  }

  TrinoReader(const Rows& row, LogSink& sink) : row_(row), sink_(sink) {}

  RowFate take() {
    const Completed event = row_.has(kInputs) ? from_columns() : from_event();
    if (!event.complete) {
      return "not a completed query";
    }
    const Timestamp start =
        event.created.empty() ? time_in_id(event.id) : sink_.time(event.created);
    const Timestamp end = event.ended.empty() ? start : sink_.time(event.ended);
    find_reads(event.inputs);
    const std::optional<Action> action = find_writes(event);
    if (!reads_.empty()) {
      claims_.clear();
      for (const TargetId target : reads_) {
        claims_.push_back({target, ReadEvidence::found});
      }
      sink_.query({.time = start, .reads = claims_, .id = event.id});
    }
    if (action && event.state != "FAILED") {
      for (const TargetId target : writes_) {
        sink_.write({.time = end,
                     .action = *action,
                     .target = target,
                     .id = event.id,
                     .origin = WriteOrigin::logging_engine,
                     .adds_if_new = true});
      }
    } else if (reads_.empty()) {
      return action ? "failed write" : "no table of the lake";
    }
    return kUsed;
  }

 private:
  struct Completed {
    bool complete;
    std::string_view created, ended, id, state, query, schema, session, inputs, output;
  };

  Completed from_columns() const {
    const auto cell = [&](Column column) { return is_null_cell(row_[column]) ? "" : row_[column]; };
    return {true,         cell(kCreated), cell(kEnded),   cell(kId),     cell(kState),
            cell(kQuery), cell(kSchema),  cell(kSession), cell(kInputs), cell(kOutput)};
  }

  Completed from_event() {
    const auto nested = envelope_.parse(row_[kEnvelope]);
    const auto member = [&](Column column, std::string_view name) {
      return nested.empty() ? row_[column] : json_member(nested, name);
    };
    const auto metadata = metadata_.parse(member(kMetadata, "metadata"));
    const auto context = context_.parse(member(kContext, "context"));
    const auto io = io_.parse(member(kIo, "ioMetadata"));
    return {!member(kIo, "ioMetadata").empty(),  member(kCreated, "createTime"),
            member(kEnded, "endTime"),           json_member(metadata, "queryId"),
            json_member(metadata, "queryState"), json_member(metadata, "query"),
            json_member(context, "schema"),      json_member(context, "sessionProperties"),
            json_member(io, "inputs"),           json_member(io, "output")};
  }

  // An id starts with the query's creation in UTC: 20240301_120000_00001_abcde.
  Timestamp time_in_id(std::string_view id) {
    if (id.size() < 15 || id[8] != '_') {
      throw InputError("has no createTime, and no query id that starts with a time");
    }
    return sink_.time(std::string(id.substr(0, 8)).append("T").append(id.substr(9, 6)) + "Z");
  }

  // Nothing for a table that is not of the lake.
  std::optional<TableName> table_of(std::span<const JsonPart> parts) {
    const auto either = [&](std::string_view name, std::string_view other) {
      const std::string_view text = json_member(parts, name);
      return text.empty() ? json_member(parts, other) : text;
    };
    const std::string_view catalog = either("catalogName", "connectorId");
    const std::string_view schema = either("schema", "schemaName");
    const std::string_view table = either("table", "tableName");
    if (schema.empty() || table.empty()) {
      throw InputError("has an input or output without schema and table");
    }
    const bool is_built_in = catalog == "system" || catalog == "jmx" || catalog == "tpch" ||
                             catalog == "tpcds" || catalog.starts_with('$');
    if (!sink_.keeps_catalog(catalog, !is_built_in) || schema == "information_schema") {
      return std::nullopt;
    }
    return TableName{catalog, schema, table.substr(0, table.find('$', 1))};  // `orders$partitions`
  }

  // An empty list means that the partitions are unknown; a truncated one would leave some out.
  void add_targets(const TableName& table, std::string_view list, std::vector<TargetId>& targets) {
    const auto names = names_.parse(list);
    for (const JsonPart& name : names) {
      targets.push_back(sink_.target(table, name.text == "<UNPARTITIONED>" ? "" : name.text));
    }
    if (names.empty()) {
      targets.push_back(sink_.target(table));
    }
  }

  void find_reads(std::string_view inputs) {
    reads_.clear();
    for (const JsonPart& input : inputs_.parse(inputs)) {
      const auto parts = table_.parse(input.text);
      const auto table = table_of(parts);
      const std::string_view info = json_member(parts, "connectorInfo");
      const auto details = details_.parse(info.starts_with('{') ? info : "");
      if (json_member(details, "truncated") == "true") {
        sink_.caveat(
            "The engine cut some lists of partitions short. Those queries replay only the "
            "partitions that are listed, so their look-ups are understated.");
      }
      if (table) {
        add_targets(*table, json_member(details, "partitionIds"), reads_);
      }
    }
  }

  std::optional<Action> find_writes(const Completed& event) {
    writes_.clear();
    const SqlStatement statement = read_statement(event.query);
    const auto output = table_.parse(event.output);
    if (output.empty()) {
      if (statement.action) {  // Statements on metadata alone have no output.
        writes_.push_back(sink_.target(absl::AsciiStrToLower(statement.table(event.schema)),
                                       statement.partition, PartitionSpelling::values));
      }
      return statement.action;
    }
    const auto table = table_of(output);
    if (!table || (statement.verb == "CREATE" && !statement.action)) {
      return std::nullopt;
    }
    const std::string_view catalog = json_member(output, "catalogName");
    if (catalog.find("iceberg") != std::string_view::npos ||
        catalog.find("delta") != std::string_view::npos) {
      writes_.push_back(sink_.target(*table));
      return statement.verb == "ALTER" ? statement.action : Action::commit_snapshot;
    }
    std::string_view written = json_member(output, "connectorOutputMetadata");
    if (written.starts_with('{')) {
      written = json_member(details_.parse(written), "partitionNames");
    }
    add_targets(*table, written.starts_with('[') ? written : "", writes_);
    const Action action = statement.action.value_or(Action::append_file);
    return action == Action::append_file && overwrites(event.session) ? Action::replace_files
                                                                      : action;
  }

  bool overwrites(std::string_view session) {
    return std::ranges::any_of(details_.parse(session), [](const JsonPart& property) {
      return property.name.ends_with("insert_existing_partitions_behavior") &&
             folded_name(property.text) == "overwrite";
    });
  }

  const Rows& row_;
  LogSink& sink_;
  JsonParser envelope_, metadata_, context_, io_, inputs_, table_, details_, names_;
  std::vector<TargetId> reads_;
  std::vector<ReadClaim> claims_;
  std::vector<TargetId> writes_;
};

void read_trino_log(OpenLog& log, LogSink& sink) {
  const auto rows = open_rows(log.input, TrinoReader::columns());
  TrinoReader reader(*rows, sink);
  sink.each_row(*rows, [&] { return reader.take(); });
  sink.note_engine_log();
}

}  // namespace

LogFormat trino_log_format() {
  return {.name = "trino",
          .help = "completed-query events of Trino or Presto, as JSON",
          .recognises = TrinoReader::recognises,
          .read = read_trino_log};
}

}  // namespace lakesim
