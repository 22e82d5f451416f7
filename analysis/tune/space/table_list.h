// An engine's list of the tables whose listings it caches, which is how Trino and Presto treat one
// class of tables differently from another.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/tune/trials.h"
#include "experiment/engines/engine.h"

namespace lakesim {

// The Hive tables of one group, as the list names them.
struct ListedGroup {
  std::uint32_t group = 0;
  std::vector<std::string> tables;
  bool is_listed_at_start = false;
};

struct TableList {
  const EngineProperty* property = nullptr;  // Null if the engine has no such list.
  std::vector<ListedGroup> groups;
  std::int64_t unnamed = 0;  // Tables that the list cannot name, such as those without a schema.
};

// It has those of `groups` that have a logged table that it can name.
TableList table_list_of(const Engine& engine, const Variant& start,
                        const std::vector<std::uint32_t>& groups);

// Makes `policy` cache the listings of these groups of the list, and of no other table.
void put_table_list(Setting& policy, const TableList& list,
                    const std::vector<const ListedGroup*>& listed);

}  // namespace lakesim
