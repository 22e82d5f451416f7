// What a policy comes to for each table group, for people to read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/tune/setup/classes.h"

namespace lakesim {

struct GroupSettings {
  std::uint32_t group = 0;  // Its row in a cell's `tables`.
  std::string name;
  std::string description;  // If it is a class.
  std::int64_t table_count = 0;
  std::vector<std::string> tables;  // If it is a class, the most read first.
  Duration fresh_within{};
  std::int64_t overwritten_tables = 0;  // Those whose files are overwritten in place.

  // Nothing for a tier in which the group has no keys, and 0 for one that is not cached.
  PerTier<std::optional<Duration>> ttls;
};

// Of each group that has tables, under the model's first policy.
std::vector<GroupSettings> settings_of_groups(const Model& model, const LogActivity& activity,
                                              const std::vector<TunedClass>& classes);

}  // namespace lakesim
