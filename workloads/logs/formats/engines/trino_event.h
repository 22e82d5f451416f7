// One QueryCompletedEvent of Trino or Presto, as the HTTP, Kafka or MySQL listener records it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/json_tree.h"
#include "io/rows.h"
#include "workloads/logs/claims.h"
#include "workloads/open_log.h"

namespace lakesim {

// What a row does not have is empty.
struct TrinoEvent {
  std::string_view id, created, ended, state, error;
  std::string_view sql, prepared_sql, query_type;
  std::string_view catalog, schema, time_zone;  // The session's.

  JsonValue session_properties, analysed_tables, inputs, output;

  // The resource group with dots between its levels, or else the source, or else the user.
  std::string_view stream;

  // In seconds:
  std::optional<double> analysis_time, planning_time, planning_cpu_time;
};

class TrinoEventParser {
 public:
  static bool recognises(OpenLog& log);

  // Whether the current file has the events as JSON, and not the MySQL listener's table.
  static bool has_json_events(OpenLog& log);
  static std::vector<WantedColumn> table_columns();

  // Nothing if the record is another kind of event. The results are valid until the next call, and
  // for as long as the row. Both throw InputError, with no place.
  std::optional<TrinoEvent> from_json(std::string_view record);
  TrinoEvent from_table(const Rows& row);

 private:
  std::string_view joined_levels(JsonValue resource_group);

  JsonTree event_, properties_, inputs_, output_;
  std::string resource_group_, created_, ended_;
  std::array<std::string, 3> unescaped_;
};

// What an input or the output of a query says about its table.
struct TrinoTableInfo {
  TableName name;               // Without a suffix such as `$partitions`.
  bool is_system_view = false;  // The name had such a suffix.
  std::optional<bool> is_lake;  // If the connector shows it.
  TableTraits traits;

  // The partitions that were read or written. The empty name is the whole of an unpartitioned
  // table. An input that lists none may have read any, but an output that lists none wrote nothing.
  std::optional<std::vector<std::string_view>> partitions;
  bool is_cut_short = false;  // Presto left some out.
};

class TrinoTableParser {
 public:
  // The result is valid until the next call. Throws InputError, with no place.
  TrinoTableInfo parse(JsonValue table);

 private:
  JsonTree connector_info_, output_metadata_;
};

// The format of the tables in a catalog or connector with this name, if the name shows it.
std::optional<TableFormat> table_format_in_name(std::string_view name);

}  // namespace lakesim
