#include "workloads/logs/formats/engines/trino_event.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <utility>

#include "io/json_input.h"
#include "workloads/logs/formats/database_export.h"

namespace lakesim {
namespace {

// The columns of the MySQL listener's table.
enum class TrinoColumn : std::uint8_t {
  created,
  ended,
  id,
  state,
  error,
  sql,
  prepared_sql,
  query_type,
  catalog,
  schema,
  session_properties,
  inputs,
  output,
  resource_group,
  source,
  user,
  analysis_ms,
  planning_ms,
  planning_cpu_ms,
};

std::string_view trino_cell(const Rows& row, TrinoColumn column) {
  const std::string_view cell = row[static_cast<std::size_t>(column)];
  return is_null_cell(cell) ? "" : cell;
}

// Presto and Trino's releases spell some members differently.
std::string_view either_member(JsonValue object, std::string_view name,
                               std::string_view other_name) {
  const std::string_view text = object[name].text();
  return text.empty() ? object[other_name].text() : text;
}

// Some members hold their JSON as a string. The result is valid until `tree` parses again.
JsonValue with_string_parsed(JsonValue value, JsonTree& tree) {
  const std::string_view text = value.text();
  return text.starts_with('{') || text.starts_with('[') ? tree.parse(text) : value;
}

std::optional<FileFormat> trino_file_format(std::string_view name) {
  constexpr std::pair<std::string_view, FileFormat> kFormats[]{
      {"PARQUET", FileFormat::parquet}, {"ORC", FileFormat::orc},
      {"TEXTFILE", FileFormat::csv},    {"CSV", FileFormat::csv},
      {"JSON", FileFormat::json},       {"OPENX_JSON", FileFormat::json}};
  for (const auto& [known, format] : kFormats) {
    if (name == known) {
      return format;
    }
  }
  return std::nullopt;
}

std::string_view trino_stream(std::string_view resource_group, std::string_view source,
                              std::string_view user) {
  // A cluster that defines no resource groups puts every query in this one.
  if (!resource_group.empty() && resource_group != "global") {
    return resource_group;
  }
  return source.empty() ? user : source;
}

// A time is a number of `unit` seconds, or in ISO 8601 as `PT0.026S`. One in any other form is
// taken as unknown, since the query can be replayed without it.
std::optional<double> trino_seconds(std::string_view text, double unit) {
  if (text.starts_with("PT") && text.ends_with('S')) {
    text = text.substr(2, text.size() - 3);
  }
  double number = 0;
  const bool is_number = absl::SimpleAtod({text.data(), text.size()}, &number) && number >= 0;
  return is_number ? std::optional(number * unit) : std::nullopt;
}

bool is_lake_connector(std::string_view name) {
  return name.starts_with("hive") || name == "hudi" || name == "lakehouse" ||
         table_format_in_name(name);
}

std::vector<std::string_view> trino_partition_names(JsonValue list) {
  std::vector<std::string_view> names;
  names.reserve(list.size());
  list.each_item([&](JsonValue name) {
    const std::string_view text = name.text();
    names.push_back(text == "<UNPARTITIONED>" ? "" : text);
  });
  return names;
}

void read_connector_info(JsonValue details, TrinoTableInfo& info) {
  if (details.has("snapshotId")) {
    info.traits.table_format = TableFormat::iceberg;
  } else if (details.has("partitionIds")) {
    info.traits.table_format = TableFormat::hive;
    info.is_cut_short = details["truncated"].is_true();
    info.partitions = trino_partition_names(details["partitionIds"]);
  } else if (details.has("partitioned") && details.has("version")) {
    info.traits.table_format = TableFormat::delta;
  }
  info.traits.file_format =
      trino_file_format(either_member(details, "tableDefaultFileFormat", "fileFormat"));
  info.traits.is_partitioned =
      details["partitioned"].is_true() || details["partitionFields"].size() > 0;
}

// Hive's connector lists the partitions that it wrote, and Iceberg's the files.
void read_written_partitions(JsonValue metadata, TrinoTableInfo& info) {
  const JsonValue list = metadata.is_object() ? metadata["partitionNames"] : metadata;
  if (!list.is_array()) {
    return;
  }
  info.partitions = trino_partition_names(list);
  for (const std::string_view name : *info.partitions) {
    // A partition's name has its colons escaped.
    const bool is_file = name.find(":/") != std::string_view::npos || name.starts_with('/');
    info.traits.table_format = is_file ? TableFormat::iceberg : TableFormat::hive;
  }
}

}  // namespace

std::vector<WantedColumn> TrinoEventParser::table_columns() {
  return {{{"createTime"}},
          {{"endTime"}},
          {{"query_id"}},
          {{"query_state"}},
          {{"error_code"}},
          {{"query"}},
          {{"prepared_query"}},
          {{"query_type"}},
          {{"catalog"}},
          {{"schema"}},
          {{"session_properties_json"}},
          {{"inputs_json"}, true},
          {{"output_json"}},
          {{"resource_group_id"}},
          {{"source"}},
          {{"user"}},
          {{"analysis_time_millis"}},
          {{"planning_time_millis"}},
          {{"planning_cpu_time_millis"}}};
}

bool TrinoEventParser::has_json_events(OpenLog& log) {
  return starts_as_json(log.input) && !log.has_columns(table_columns());
}

bool TrinoEventParser::recognises(OpenLog& log) {
  // createTime alone, which a QueryCreatedEvent has, is too common a name.
  const std::vector<WantedColumn> completed{
      {{"ioMetadata", "eventPayload", "queryCompletedEvent", "inputs_json"}, true}};
  const std::vector<WantedColumn> created{{{"createTime"}, true}, {{"metadata"}, true}};
  return log.has_columns(completed) || log.has_columns(created);
}

std::optional<TrinoEvent> TrinoEventParser::from_json(std::string_view record) {
  JsonValue event = event_.parse(record);
  if (!event.has("ioMetadata") && !event.has("createTime")) {
    // Kafka's listener and Presto's wrap the event.
    if (!event.has("eventPayload") && !event.has("queryCompletedEvent")) {
      throw InputError("has no member 'createTime', so it is no event of Trino's");
    }
    event = with_string_parsed(
        event[event.has("eventPayload") ? "eventPayload" : "queryCompletedEvent"], inputs_);
  }
  const auto [io, metadata, context, failure, statistics, created, ended] = event.members(
      {"ioMetadata", "metadata", "context", "failureInfo", "statistics", "createTime", "endTime"});
  if (!io) {
    return std::nullopt;
  }
  const auto [id, state, sql, prepared_sql, tables] =
      metadata.members({"queryId", "queryState", "query", "preparedQuery", "tables"});
  const auto [query_type, catalog, schema, time_zone, properties, resource_group, source, user] =
      context.members({"queryType", "catalog", "schema", "timezone", "sessionProperties",
                       "resourceGroupId", "source", "user"});
  const auto [analysis_time, planning_time, planning_cpu_time] =
      statistics.members({"analysisTime", "planningTime", "planningCpuTime"});
  const JsonValue code = failure["errorCode"];
  const auto seconds = [](JsonValue time) {
    std::string number;
    return time ? trino_seconds(time.text_or_number(number), 1) : std::nullopt;
  };
  return TrinoEvent{
      .id = id.text(),
      .created = created.text_or_number(created_),
      .ended = ended.text_or_number(ended_),
      .state = state.text(),
      .error = code.is_object() ? code["name"].text() : code.text(),
      .sql = sql.text(),
      .prepared_sql = prepared_sql.text(),
      .query_type = query_type.text(),
      .catalog = catalog.text(),
      .schema = schema.text(),
      .time_zone = time_zone.text(),
      .session_properties = properties,
      .analysed_tables = tables,
      .inputs = io["inputs"],
      .output = io["output"],
      .stream = trino_stream(joined_levels(resource_group), source.text(), user.text()),
      .analysis_time = seconds(analysis_time),
      .planning_time = seconds(planning_time),
      .planning_cpu_time = seconds(planning_cpu_time)};
}

TrinoEvent TrinoEventParser::from_table(const Rows& row) {
  using enum TrinoColumn;
  const auto text = [&](TrinoColumn column, std::size_t slot) {
    return exported_text(trino_cell(row, column), unescaped_[slot]);
  };
  // JSON has escapes of its own, and is valid either way unless a quote's escape was doubled.
  const auto json = [&](TrinoColumn column, JsonTree& tree) {
    const std::string_view cell = trino_cell(row, column);
    return tree.parse(cell.find(R"(\\")") == std::string_view::npos ? cell : text(column, 2));
  };
  const std::string_view group = trino_cell(row, resource_group);
  return {
      .id = trino_cell(row, id),
      .created = trino_cell(row, created),
      .ended = trino_cell(row, ended),
      .state = trino_cell(row, state),
      .error = trino_cell(row, error),
      .sql = text(sql, 0),
      .prepared_sql = text(prepared_sql, 1),
      .query_type = trino_cell(row, query_type),
      .catalog = trino_cell(row, catalog),
      .schema = trino_cell(row, schema),
      .session_properties = json(session_properties, properties_),
      .inputs = json(inputs, inputs_),
      .output = json(output, output_),
      .stream = trino_stream(group.starts_with('[') ? joined_levels(event_.parse(group)) : group,
                             trino_cell(row, source), trino_cell(row, user)),
      .analysis_time = trino_seconds(trino_cell(row, analysis_ms), 0.001),
      .planning_time = trino_seconds(trino_cell(row, planning_ms), 0.001),
      .planning_cpu_time = trino_seconds(trino_cell(row, planning_cpu_ms), 0.001)};
}

// An event lists the levels of a resource group. The table has them joined.
std::string_view TrinoEventParser::joined_levels(JsonValue resource_group) {
  resource_group_ = resource_group.text();
  resource_group.each_item([&](JsonValue level) {
    resource_group_.append(resource_group_.empty() ? "" : ".").append(level.text());
  });
  return resource_group_;
}

TrinoTableInfo TrinoTableParser::parse(JsonValue table) {
  const std::string_view name = either_member(table, "table", "tableName");
  TrinoTableInfo info{.name = {either_member(table, "catalogName", "connectorId"),
                               either_member(table, "schema", "schemaName"),
                               name.substr(0, name.find('$', 1))}};
  if (info.name.database.empty() || name.empty()) {
    throw InputError("has an input or output without schema and table");
  }
  info.is_system_view = info.name.table != name;
  const JsonValue connector_info = table["connectorInfo"];
  read_connector_info(with_string_parsed(connector_info, connector_info_), info);
  read_written_partitions(with_string_parsed(table["connectorOutputMetadata"], output_metadata_),
                          info);

  const std::string_view connector = table["connectorName"].text();
  if (info.traits.table_format) {
    info.is_lake = true;
  } else if (info.is_system_view || info.name.database == "information_schema") {
    // These belong to connectors of their own, which say nothing about the catalog.
  } else if (!connector.empty()) {
    info.is_lake = is_lake_connector(connector);
    info.traits.table_format = table_format_in_name(connector);
  } else if (!connector_info && table.has("catalogVersion") && table.has("physicalInputRows")) {
    // In the releases that log catalog versions, a lake's connectors describe each of their inputs.
    info.is_lake = false;
  }
  return info;
}

std::optional<TableFormat> table_format_in_name(std::string_view name) {
  if (name.find("iceberg") != std::string_view::npos) {
    return TableFormat::iceberg;
  }
  return name.find("delta") != std::string_view::npos ? std::optional(TableFormat::delta)
                                                      : std::nullopt;
}

}  // namespace lakesim
