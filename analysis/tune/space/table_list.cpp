#include "analysis/tune/space/table_list.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <optional>

namespace lakesim {
namespace {

// The table as SCHEMA.TABLE, if the property can say that and would mean no other table by it.
std::optional<std::string> name_in_list(const EngineProperty& property, const std::string& table) {
  const std::vector<std::string> parts = absl::StrSplit(table, '.');
  if (parts.size() < 2 || table.find_first_of("*,") != std::string::npos) {
    return std::nullopt;
  }
  try {
    return property.read(parts[parts.size() - 2] + "." + parts.back()).value.children.front().text;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

TableList table_list_of(const Engine& engine, const Variant& start,
                        const std::vector<std::uint32_t>& groups) {
  TableList list;
  for (const EngineProperty* property : engine.properties()) {
    list.property = property->tuned && property->lists_tables() ? property : list.property;
  }
  if (list.property == nullptr) {
    return list;
  }
  const Workload& workload = start.model.workload;
  const CachePlan& caches = start.model.caches.front();
  const Tier tier = list.property->tiers.front();
  for (const std::uint32_t group : groups) {
    ListedGroup listed{group};
    const TableRange range = workload.catalog().groups()[group].tables;
    for (TableId id = range.first; id < range.first + range.count; ++id) {
      const Catalog::Table table = workload.catalog().table(id);
      if (table.logged == nullptr || workload.format_of(table) != TableFormat::hive) {
        continue;
      }
      if (std::optional<std::string> name = name_in_list(*list.property, table.logged->name)) {
        listed.tables.push_back(std::move(*name));
        listed.is_listed_at_start |= caches.rules[group][tier].enabled &&
                                     (caches.left_out[tier].empty() || !caches.left_out[tier][id]);
      } else {
        ++list.unnamed;
      }
    }
    if (!listed.tables.empty()) {
      list.groups.push_back(std::move(listed));
    }
  }
  return list;
}

void put_table_list(Setting& policy, const TableList& list,
                    const std::vector<const ListedGroup*>& listed) {
  std::vector<std::string> tables;
  for (const ListedGroup* group : listed) {
    tables.insert(tables.end(), group->tables.begin(), group->tables.end());
  }
  std::ranges::sort(tables);
  tables.erase(std::ranges::unique(tables).begin(), tables.end());
  const FormatTier cache{TableFormat::hive, list.property->tiers.front()};
  if (tables.empty()) {
    policy.put_path(cache.path_of("enabled"), write_setting(false));
  } else {
    policy.put_path(cache.path_of(list.property->option), write_setting(tables));
  }
}

}  // namespace lakesim
