// Which table and partition an object in a bucket belongs to, and what it is to that table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "workloads/table_group.h"

namespace lakesim {

enum class ObjectRole : std::uint8_t {
  data_file,
  commit,    // Iceberg's `metadata/N.metadata.json`, or Delta's `_delta_log/N.json`.
  metadata,  // Any other object in those folders, such as a manifest or a checkpoint.
  hidden,    // A marker, a folder or a job's scratch file, which readers pass over.
};

struct ObjectPlace {
  ObjectRole role = ObjectRole::data_file;
  std::string table;
  bool names_database = false;  // The path has a folder `NAME.db`.
  std::string partition;        // As `dt=1/region=eu`; empty if the path has none.
  std::optional<TableFormat> table_format;
  std::size_t location_length = 0;  // The table's folder is this much of the key.
};

// `warehouse/dw.db/orders/dt=1/part-0` is in the partition `dt=1` of `dw.orders`. Without a folder
// `NAME.db`, the table is the folder above the partitions, and the database the folder above that.
ObjectPlace place_of_object(std::string_view key);

}  // namespace lakesim
