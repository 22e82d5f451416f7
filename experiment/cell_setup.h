// What the findings must know of the options behind a cell: how its policy caches, how its tables
// are written, and how their files are read. Advice that ignored these would not fit the scenario.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/results.h"
#include "sim/caching/policy.h"

namespace lakesim {

struct Model;

struct CellSetup {
  // One table group.
  struct Group {
    std::string name;
    Duration listing_lifetime = kNever;  // Zero if its listings are not cached.
    bool overwritten_in_place = true;
    bool files_replaced = true;
    bool old_files_expire = false;  // By a write's `retention`.
    bool written_in_steps = false;  // A reader can see part of a write's output.
    Duration longest_write{};       // The 99th percentile, from its start to its full output.
  };

  // As the policy gives them for the first table format in use, before any table group's or
  // query's own settings.
  PerTier<CachingRule> rules{};
  EnumArray<TableFormat, PerTier<CachingRule>> rules_of_formats{};  // The same, for each format.
  bool holds_iceberg_metadata = false;  // Whether cached pointers weigh their `metadata.json` too.
  Capacity shared_capacity;
  std::string eviction = "lru";
  bool limits_single_tiers = false;
  std::vector<std::string> groups_with_own_rules;  // And other table formats.
  bool queries_carry_settings = false;

  // How long a busy entry can go without a reload, in the table group where that is longest.
  PerTier<Duration> longest_lifetime{};

  // False if every TTL is within the `fresh_within` of its tables.
  bool can_be_too_stale = true;

  // Whether the policy uses `invalidate_on: perfect`, which no engine can do.
  bool is_bound = false;

  ReaderSettings reader;
  std::string reader_options;  // Equal for two cells exactly if their readers are.
  bool has_own_reader = false;

  std::vector<std::string> rate_limits;  // The options that set one: "metastore.rate_limit".
  bool replays_log = false;
  std::vector<Group> groups;  // In the order of Cell::tables.

  // An unknown name gives the defaults above.
  const Group& group(std::string_view name) const;
};

// Gives each cell its setup. `models` has one for each sweep point.
void add_cell_setups(Results& results, std::span<const Model> models);

// The defaults above if the cell has none, as for a key trace.
const CellSetup& setup_of(const Cell& cell);

}  // namespace lakesim
