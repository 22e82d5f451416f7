// One QueryCompletedEvent of Trino or Presto, as the HTTP, Kafka or MySQL listener records it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/json_input.h"
#include "io/rows.h"
#include "workloads/logs/claims.h"

namespace lakesim {

// What a row does not have is empty.
struct TrinoEvent {
  std::string_view id, created, ended, state, error;
  std::string_view sql, prepared_sql, query_type;
  std::string_view catalog, schema, time_zone;  // The session's.

  // As JSON:
  std::string_view session_properties, analysed_tables, inputs, output;

  // The resource group with dots between its levels, or else the source, or else the user.
  std::string_view stream;
};

class TrinoEventParser {
 public:
  static std::vector<WantedColumn> columns();
  static bool recognises(Input& input);

  // Nothing if the row is another kind of event. The result is valid until the next call, and for
  // as long as the row. Throws InputError, with no place.
  std::optional<TrinoEvent> parse(const Rows& row);

 private:
  TrinoEvent from_table(const Rows& row);
  std::string_view stream_of(std::string_view resource_group, std::string_view source,
                             std::string_view user);

  JsonParser envelope_, metadata_, context_, io_, failure_, error_, levels_;
  std::string resource_group_;
  std::array<std::string, 5> unescaped_;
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
  TrinoTableInfo parse(std::string_view json);

 private:
  void read_connector_info(std::string_view json, TrinoTableInfo& info);
  void read_written_partitions(std::string_view json, TrinoTableInfo& info);

  JsonParser table_, details_, names_;
};

// The format of the tables in a catalog or connector with this name, if the name shows it.
std::optional<TableFormat> table_format_in_name(std::string_view name);

}  // namespace lakesim
