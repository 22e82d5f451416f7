// What the metastore or Glue stores of a table or partition, and the write that a change shows.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/json_tree.h"
#include "workloads/logs/claims.h"

namespace lakesim {

struct MetastoreObject {
  // Reads Thrift's JSON, where fields go by number, as a message of NOTIFICATION_LOG holds it. A
  // missing value gives an object of which nothing is known. Both throw InputError.
  static MetastoreObject of_thrift(JsonValue fields, bool is_table);

  // Reads a `tableInput` or `partitionInput` of a call to Glue.
  static MetastoreObject of_glue(JsonValue input);

  bool is_known = false;
  std::string name;  // Of a table, as `database.table`.
  bool is_view = false;
  TableTraits traits;
  std::string columns;
  std::string location;
  std::string snapshot;  // Iceberg's pointer.
  std::optional<std::int64_t> files;
  std::optional<std::int64_t> bytes;

  // Its owner, format and properties: what a statement can change without touching a row.
  std::string description;
};

struct MetastoreChange {
  Action action = Action::alter_schema;
  bool is_guess = false;
};

// Engines alter a table or partition after every write, and for much else. So the write, if there
// was one, is worked out from what differs.
std::optional<MetastoreChange> change_between(const MetastoreObject& before,
                                              const MetastoreObject& after, bool is_table);

}  // namespace lakesim
