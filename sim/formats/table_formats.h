// What the simulator needs of each table format. Adding one takes a row in table_formats.cpp.
#pragma once

#include <memory>
#include <vector>

#include "workloads/table_group.h"
#include "workloads/tier.h"

namespace lakesim {

class FormatPlanner;
class History;
class Lookups;
struct Table;
struct World;

struct FormatDefinition {
  std::vector<Tier> tiers;  // Those that its plan can look up.
  std::unique_ptr<FormatPlanner> (*make_planner)(World& world, Lookups& lookups);

  // Null for a format whose writes are no commits, but change folders and the metastore directly.
  std::unique_ptr<History> (*make_history)(Table& table);
};

const FormatDefinition& definition_of(TableFormat format);

}  // namespace lakesim
