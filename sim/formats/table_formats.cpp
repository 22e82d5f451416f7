#include "sim/formats/table_formats.h"

#include "sim/formats/delta_planner.h"
#include "sim/formats/hive_planner.h"
#include "sim/formats/iceberg_planner.h"

namespace lakesim {
namespace {

template <class T>
std::unique_ptr<FormatPlanner> planner_of_type(World& world, Lookups& lookups) {
  return std::make_unique<T>(world, lookups);
}

template <class T>
std::unique_ptr<History> history_of_type(Table& table) {
  return std::make_unique<T>(table);
}

}  // namespace

const FormatDefinition& definition_of(TableFormat format) {
  using enum Tier;
  // In the order of the enum.
  static const EnumArray<TableFormat, FormatDefinition> kFormats{{{
      {{schema, partition_names, partitions, files, statistics},
       planner_of_type<HivePlanner>,
       nullptr},
      {{schema, metadata_files}, planner_of_type<IcebergPlanner>, history_of_type<IcebergHistory>},
      {{schema, files, metadata_files},
       planner_of_type<DeltaPlanner>,
       history_of_type<DeltaHistory>},
  }}};
  return kFormats[format];
}

}  // namespace lakesim
