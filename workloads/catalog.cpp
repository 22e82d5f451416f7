#include "workloads/catalog.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/text.h"
#include "workloads/logs/reconcile/catalog_index.h"

namespace lakesim {
namespace {

constexpr std::size_t kMostGroups = 1000;

// What the logs and the catalog file say of one name, and where it belongs.
struct NamedTable {
  std::string name;
  const LoggedTable* logged = nullptr;
  const CatalogRow* row = nullptr;
  std::uint32_t group = 0;
  std::uint32_t index = 0;  // Within the group.
};

std::vector<NamedTable> named_tables(std::span<const LoggedTable> logged,
                                     std::span<const CatalogRow> rows) {
  std::vector<NamedTable> tables;
  std::vector<bool> is_logged(rows.size());
  const CatalogIndex index(rows);
  for (const LoggedTable& table : logged) {
    const CatalogRow* row = index.row_of(table);
    tables.push_back({.name = table.name, .logged = &table, .row = row});
    if (row != nullptr) {
      is_logged[row - rows.data()] = true;
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!is_logged[i]) {
      tables.push_back({.name = rows[i].table, .row = &rows[i]});
    }
  }
  return tables;
}

// The `match` lists of all groups. Plain names are kept in a map, because a list can name thousands
// of tables.
class GroupPatterns {
 public:
  void add(const TableGroup& group, std::uint32_t number) {
    for (const std::string& pattern : group.match) {
      first_with_name_.try_emplace(pattern, number);
      if (pattern.find_first_of("*?[\\") != std::string::npos) {
        wildcards_.emplace_back(pattern, number);
      }
    }
  }

  // The first group with a pattern that fits any of the table's names.
  std::optional<std::uint32_t> first_fitting(const NamedTable& table) const {
    std::uint32_t first = first_fitting_name(table.name);
    if (table.logged != nullptr) {
      for (const std::string& name : table.logged->other_names) {
        first = std::min(first, first_fitting_name(name));
      }
    }
    return first != kNone ? std::optional(first) : std::nullopt;
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  std::uint32_t first_fitting_name(const std::string& name) const {
    const auto named = first_with_name_.find(name);
    const auto fitting = std::ranges::find_if(wildcards_, [&](const auto& wildcard) {
      return fnmatch(wildcard.first.c_str(), name.c_str(), 0) == 0;
    });
    return std::min(named != first_with_name_.end() ? named->second : kNone,
                    fitting != wildcards_.end() ? fitting->second : kNone);
  }

  absl::flat_hash_map<std::string, std::uint32_t> first_with_name_;
  std::vector<std::pair<std::string, std::uint32_t>> wildcards_;
};

// Which of a counted group's own tables has this name.
std::optional<std::uint32_t> index_by_name(const TableGroup& group, std::string_view name) {
  if (!group.match.empty() || !name.starts_with(group.name)) {
    return std::nullopt;
  }
  name.remove_prefix(group.name.size());
  if (group.count.value_or(1) == 1) {
    return name.empty() ? std::optional(0U) : std::nullopt;
  }
  std::uint32_t index = 0;
  if (name.starts_with('_')) {
    std::from_chars(name.data() + 1, name.data() + name.size(), index);
  }
  return index < group.count && name == fmt::format("_{}", index) ? std::optional(index)
                                                                  : std::nullopt;
}

// Puts `table` in the group that has a table of its name, else the first that matches it.
bool place_in_group(NamedTable& table, std::vector<Catalog::Group>& groups,
                    const GroupPatterns& patterns) {
  for (table.group = 0; table.group < groups.size(); ++table.group) {
    if (const auto index = index_by_name(groups[table.group].settings, table.name)) {
      table.index = *index;
      return true;
    }
  }
  const std::optional<std::uint32_t> fitting = patterns.first_fitting(table);
  if (fitting) {
    table.group = *fitting;
    table.index = groups[*fitting].tables.count++;
  }
  return fitting.has_value();
}

TableShape shape_of(const NamedTable& table, TableShape shape) {
  const CatalogRow row = table.row != nullptr ? *table.row : CatalogRow();
  shape.partitions = row.partitions.value_or(shape.partitions);
  shape.files_per_partition = row.files_per_partition.value_or(shape.files_per_partition);
  if (table.logged != nullptr && shape.layout.format == FileLayout().format) {
    shape.layout.format = table.logged->file_format.value_or(shape.layout.format);
  }
  shape.table_format = row.table_format ? row.table_format : shape.table_format;
  shape.layout.format = row.format.value_or(shape.layout.format);
  if (row.file_size) {
    shape.file_size = Drawn(*row.file_size);
  }
  // A log's names replace a group's guess. A catalog's count is a fact: the partitions beyond
  // those that the log names are older ones that nobody read by name. It includes those that
  // the log adds before its first query.
  if (table.logged != nullptr && !table.logged->partition_names.empty()) {
    shape.partitions = std::max<std::int64_t>(
        table.logged->initial_partitions,
        row.partitions ? *row.partitions - table.logged->early_partitions : 0);
  } else if (table.logged != nullptr && table.logged->is_partitioned &&
             table.logged->exists_at_start) {
    shape.partitions = std::max<std::int64_t>(shape.partitions, 1);
  }
  return shape;
}

}  // namespace

Catalog::Catalog(std::span<const TableGroup> groups, std::span<const LoggedTable> logged,
                 std::span<const CatalogRow> rows) {
  if (groups.size() > kMostGroups) {
    throw InputError(groups[kMostGroups].location,
                     "there are more table groups than the limit of " + with_commas(kMostGroups));
  }
  TableGroup other{.name = "other", .match = {"*"}};
  GroupPatterns patterns;
  for (const TableGroup& group : groups) {
    patterns.add(group, static_cast<std::uint32_t>(groups_.size()));
    const auto count = static_cast<std::uint32_t>(group.count.value_or(1));
    groups_.push_back({group, {.count = group.match.empty() ? count : 0}});
  }
  while (std::ranges::find(groups, other.name, &TableGroup::name) != groups.end()) {
    other.name += "_tables";
  }
  std::vector<NamedTable> named = named_tables(logged, rows);
  for (NamedTable& table : named) {
    if (!place_in_group(table, groups_, patterns)) {
      patterns.add(other, static_cast<std::uint32_t>(groups_.size()));
      groups_.push_back({other});
      place_in_group(table, groups_, patterns);
    }
  }
  for (Group& group : groups_) {
    group.tables.first = size_;
    size_ += group.tables.count;
    if (size_ > kMostTables) {
      throw InputError(group.settings.location,
                       "there are more tables than the limit of " + with_commas(kMostTables));
    }
  }
  details_.reserve(named.size());
  for (const NamedTable& table : named) {
    const Group& group = groups_[table.group];
    const TableId id = group.tables.first + table.index;
    const TableShape shape = shape_of(table, group.settings.shape);
    const ShapeName name(table.group, shape.partitions, shape.files_per_partition,
                         shape.layout.format, shape.table_format,
                         table.row != nullptr ? table.row->file_size : std::nullopt);
    details_[id] = {table.name, &shapes_.try_emplace(name, shape).first->second, table.logged};
    if (table.logged != nullptr) {
      logged_ids_.push_back(id);
      logged_in_catalog_file_ += table.row != nullptr ? 1 : 0;
    }
  }
}

std::vector<std::string> Catalog::group_names() const {
  std::vector<std::string> names;
  names.reserve(groups_.size());
  for (const Group& group : groups_) {
    names.push_back(group.settings.name);
  }
  return names;
}

std::uint32_t Catalog::group_named(const Reference& name) const {
  return static_cast<std::uint32_t>(name.index_in(group_names(), "table group"));
}

std::uint32_t Catalog::group_of(TableId id) const {
  const auto group = std::ranges::partition_point(
      groups_, [&](const Group& each) { return each.tables.first + each.tables.count <= id; });
  return static_cast<std::uint32_t>(group - groups_.begin());
}

std::vector<TableId> Catalog::named_ids() const {
  std::vector<TableId> ids;
  for (const auto& [id, detail] : details_) {
    ids.push_back(id);
  }
  return ids;
}

Catalog::Table Catalog::table(TableId id) const {
  const std::uint32_t group = group_of(id);
  const auto detail = details_.find(id);
  if (detail == details_.end()) {
    return {group, &groups_[group].settings.shape, nullptr};
  }
  return {group, detail->second.shape, detail->second.logged};
}

std::string Catalog::table_name(TableId id) const {
  if (const auto detail = details_.find(id); detail != details_.end()) {
    return detail->second.name;
  }
  const Group& group = groups_[group_of(id)];
  return group.tables.count == 1
             ? group.settings.name
             : fmt::format("{}_{}", group.settings.name, id - group.tables.first);
}

std::int64_t Catalog::logged_without_partitions() const {
  return std::ranges::count_if(logged_ids_,
                               [&](TableId id) { return !table(id).is_partitioned(); });
}

}  // namespace lakesim
