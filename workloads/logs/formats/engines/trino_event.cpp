#include "workloads/logs/formats/engines/trino_event.h"

#include <algorithm>
#include <utility>

#include "workloads/logs/formats/database_export.h"

namespace lakesim {
namespace {

enum class TrinoColumn : std::uint8_t {
  marker,
  envelope,
  created,
  ended,
  metadata,
  context,
  io,
  failure,
  // The MySQL listener's:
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
};

std::string_view trino_cell(const Rows& row, TrinoColumn column) {
  const std::string_view cell = row[static_cast<std::size_t>(column)];
  return is_null_cell(cell) ? "" : cell;
}

bool has_json_member(std::span<const JsonPart> parts, std::string_view name) {
  return std::ranges::find(parts, name, &JsonPart::name) != parts.end();
}

// Presto and Trino's releases spell some members differently.
std::string_view either_member(std::span<const JsonPart> parts, std::string_view name,
                               std::string_view other_name) {
  const std::string_view text = json_member(parts, name);
  return text.empty() ? json_member(parts, other_name) : text;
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

bool is_lake_connector(std::string_view name) {
  return name.starts_with("hive") || name == "hudi" || name == "lakehouse" ||
         table_format_in_name(name);
}

}  // namespace

std::vector<WantedColumn> TrinoEventParser::columns() {
  return {
      {{"createTime", "ioMetadata", "eventPayload", "queryCompletedEvent", "inputs_json"}, true},
      {{"eventPayload", "queryCompletedEvent"}},
      {{"createTime"}},
      {{"endTime"}},
      {{"metadata"}},
      {{"context"}},
      {{"ioMetadata"}},
      {{"failureInfo"}},
      {{"query_id"}},
      {{"query_state"}},
      {{"error_code"}},
      {{"query"}},
      {{"prepared_query"}},
      {{"query_type"}},
      {{"catalog"}},
      {{"schema"}},
      {{"session_properties_json"}},
      {{"inputs_json"}},
      {{"output_json"}},
      {{"resource_group_id"}},
      {{"source"}},
      {{"user"}}};
}

bool TrinoEventParser::recognises(Input& input) {
  // createTime alone, which a QueryCreatedEvent has, is too common a name.
  const std::vector<WantedColumn> completed{
      {{"ioMetadata", "eventPayload", "queryCompletedEvent", "inputs_json"}, true}};
  const std::vector<WantedColumn> created{{{"createTime"}, true}, {{"metadata"}, true}};
  return has_columns(input, completed) || has_columns(input, created);
}

std::optional<TrinoEvent> TrinoEventParser::parse(const Rows& row) {
  if (row.has(static_cast<std::size_t>(TrinoColumn::inputs))) {
    return from_table(row);
  }
  const auto nested = envelope_.parse(trino_cell(row, TrinoColumn::envelope));
  const auto member = [&](TrinoColumn column, std::string_view name) {
    return nested.empty() ? trino_cell(row, column) : json_member(nested, name);
  };
  if (member(TrinoColumn::io, "ioMetadata").empty()) {
    return std::nullopt;
  }
  const auto metadata = metadata_.parse(member(TrinoColumn::metadata, "metadata"));
  const auto context = context_.parse(member(TrinoColumn::context, "context"));
  const auto io = io_.parse(member(TrinoColumn::io, "ioMetadata"));
  const auto failure = failure_.parse(member(TrinoColumn::failure, "failureInfo"));
  const std::string_view code = json_member(failure, "errorCode");
  return TrinoEvent{
      .id = json_member(metadata, "queryId"),
      .created = member(TrinoColumn::created, "createTime"),
      .ended = member(TrinoColumn::ended, "endTime"),
      .state = json_member(metadata, "queryState"),
      .error = code.starts_with('{') ? json_member(error_.parse(code), "name") : code,
      .sql = json_member(metadata, "query"),
      .prepared_sql = json_member(metadata, "preparedQuery"),
      .query_type = json_member(context, "queryType"),
      .catalog = json_member(context, "catalog"),
      .schema = json_member(context, "schema"),
      .time_zone = json_member(context, "timezone"),
      .session_properties = json_member(context, "sessionProperties"),
      .analysed_tables = json_member(metadata, "tables"),
      .inputs = json_member(io, "inputs"),
      .output = json_member(io, "output"),
      .stream = stream_of(json_member(context, "resourceGroupId"), json_member(context, "source"),
                          json_member(context, "user"))};
}

TrinoEvent TrinoEventParser::from_table(const Rows& row) {
  using enum TrinoColumn;
  const auto text = [&](TrinoColumn column, std::size_t slot) {
    return exported_text(trino_cell(row, column), unescaped_[slot]);
  };
  // JSON has escapes of its own, and is valid either way unless a quote's escape was doubled.
  const auto json = [&](TrinoColumn column, std::size_t slot) {
    const std::string_view cell = trino_cell(row, column);
    return cell.find(R"(\\")") == std::string_view::npos ? cell : text(column, slot);
  };
  return {.id = trino_cell(row, id),
          .created = trino_cell(row, created),
          .ended = trino_cell(row, ended),
          .state = trino_cell(row, state),
          .error = trino_cell(row, error),
          .sql = text(sql, 0),
          .prepared_sql = text(prepared_sql, 1),
          .query_type = trino_cell(row, query_type),
          .catalog = trino_cell(row, catalog),
          .schema = trino_cell(row, schema),
          .session_properties = json(session_properties, 2),
          .inputs = json(inputs, 3),
          .output = json(output, 4),
          .stream = stream_of(trino_cell(row, resource_group), trino_cell(row, source),
                              trino_cell(row, user))};
}

std::string_view TrinoEventParser::stream_of(std::string_view resource_group,
                                             std::string_view source, std::string_view user) {
  if (resource_group.starts_with('[')) {  // An event lists the levels; the table has them joined.
    resource_group_.clear();
    for (const JsonPart& level : levels_.parse(resource_group)) {
      resource_group_.append(resource_group_.empty() ? "" : ".").append(level.text);
    }
    resource_group = resource_group_;
  }
  // A cluster that defines no resource groups puts every query in this one.
  if (!resource_group.empty() && resource_group != "global") {
    return resource_group;
  }
  return source.empty() ? user : source;
}

TrinoTableInfo TrinoTableParser::parse(std::string_view json) {
  const auto parts = table_.parse(json);
  const std::string_view table = either_member(parts, "table", "tableName");
  TrinoTableInfo info{.name = {either_member(parts, "catalogName", "connectorId"),
                               either_member(parts, "schema", "schemaName"),
                               table.substr(0, table.find('$', 1))}};
  if (info.name.database.empty() || table.empty()) {
    throw InputError("has an input or output without schema and table");
  }
  info.is_system_view = info.name.table != table;
  const std::string_view connector_info = json_member(parts, "connectorInfo");
  read_connector_info(connector_info.starts_with('{') ? connector_info : "", info);
  read_written_partitions(json_member(parts, "connectorOutputMetadata"), info);

  const std::string_view connector = json_member(parts, "connectorName");
  if (info.traits.table_format) {
    info.is_lake = true;
  } else if (info.is_system_view || info.name.database == "information_schema") {
    // These belong to connectors of their own, which say nothing about the catalog.
  } else if (!connector.empty()) {
    info.is_lake = is_lake_connector(connector);
    info.traits.table_format = table_format_in_name(connector);
  } else if (connector_info.empty() && has_json_member(parts, "catalogVersion") &&
             has_json_member(parts, "physicalInputRows")) {
    // In the releases that log catalog versions, a lake's connectors describe each of their inputs.
    info.is_lake = false;
  }
  return info;
}

void TrinoTableParser::read_connector_info(std::string_view json, TrinoTableInfo& info) {
  const auto details = details_.parse(json);
  if (has_json_member(details, "snapshotId")) {
    info.traits.table_format = TableFormat::iceberg;
  } else if (has_json_member(details, "partitionIds")) {
    info.traits.table_format = TableFormat::hive;
    info.is_cut_short = json_member(details, "truncated") == "true";
    auto& partitions = info.partitions.emplace();
    for (const JsonPart& name : names_.parse(json_member(details, "partitionIds"))) {
      partitions.push_back(name.text == "<UNPARTITIONED>" ? "" : name.text);
    }
  } else if (has_json_member(details, "partitioned") && has_json_member(details, "version")) {
    info.traits.table_format = TableFormat::delta;
  }
  info.traits.file_format =
      trino_file_format(either_member(details, "tableDefaultFileFormat", "fileFormat"));
  info.traits.is_partitioned =
      json_member(details, "partitioned") == "true" ||
      json_member(details, "partitionFields").find('"') != std::string_view::npos;
}

// Hive's connector lists the partitions that it wrote, and Iceberg's the files.
void TrinoTableParser::read_written_partitions(std::string_view json, TrinoTableInfo& info) {
  if (json.starts_with('{')) {
    json = json_member(details_.parse(json), "partitionNames");
  }
  if (!json.starts_with('[')) {
    return;
  }
  auto& partitions = info.partitions.emplace();
  for (const JsonPart& name : names_.parse(json)) {
    // A partition's name has its colons escaped.
    const bool is_file =
        name.text.find(":/") != std::string_view::npos || name.text.starts_with('/');
    info.traits.table_format = is_file ? TableFormat::iceberg : TableFormat::hive;
    partitions.push_back(name.text == "<UNPARTITIONED>" ? "" : name.text);
  }
}

std::optional<TableFormat> table_format_in_name(std::string_view name) {
  if (name.find("iceberg") != std::string_view::npos) {
    return TableFormat::iceberg;
  }
  return name.find("delta") != std::string_view::npos ? std::optional(TableFormat::delta)
                                                      : std::nullopt;
}

}  // namespace lakesim
