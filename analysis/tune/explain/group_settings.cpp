#include "analysis/tune/explain/group_settings.h"

#include <algorithm>

#include "analysis/tune/space/tunable.h"

namespace lakesim {
namespace {

// The longest among the group's tables.
std::optional<Duration> ttl_of_group(const Model& model, std::uint32_t group, Tier tier) {
  const CachePlan& caches = model.caches.front();
  if (!caches.in_use[tier] || !has_keys_in({.tiers = {tier}}, group, model.workload)) {
    return std::nullopt;
  }
  const TableRange tables = model.workload.catalog().groups()[group].tables;
  const std::vector<bool>& left_out = caches.left_out[tier];
  const bool is_left_out =
      !left_out.empty() && std::ranges::all_of(left_out.begin() + tables.first,
                                               left_out.begin() + tables.first + tables.count,
                                               [](bool is_out) { return is_out; });
  Duration longest{};
  for (const TableFormat format : all_of<TableFormat>()) {
    if (caches.formats_of_groups[group][format] && (format != TableFormat::hive || !is_left_out)) {
      const CachingRule& rule = caches.rules_of(format)[group][tier];
      longest = std::max(longest, rule.enabled ? rule.freshness.ttl : Duration());
    }
  }
  return longest;
}

std::int64_t count_overwritten(const Model& model, const LogActivity& activity,
                               std::uint32_t group) {
  const Workload& workload = model.workload;
  const TableRange tables = workload.catalog().groups()[group].tables;
  if (!workload.formats_of_groups()[group][TableFormat::hive]) {
    return 0;
  }
  if (std::ranges::any_of(workload.streams_writing(group), [](const WriteStream* stream) {
        return stream->style.action == Action::overwrite_in_place;
      })) {
    return tables.count;
  }
  return std::ranges::count_if(activity.tables, [&](const auto& table) {
    return table.first - tables.first < tables.count && table.second.reads > 0 &&
           table.second.writes[Action::overwrite_in_place] > 0;
  });
}

}  // namespace

std::vector<GroupSettings> settings_of_groups(const Model& model, const LogActivity& activity,
                                              const std::vector<TunedClass>& classes) {
  std::vector<GroupSettings> all;
  const std::vector<Catalog::Group>& groups = model.workload.catalog().groups();
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    if (groups[group].tables.count == 0) {
      continue;
    }
    GroupSettings& settings = all.emplace_back(
        GroupSettings{.group = group,
                      .name = groups[group].settings.name,
                      .table_count = groups[group].tables.count,
                      .fresh_within = groups[group].settings.fresh_within,
                      .overwritten_tables = count_overwritten(model, activity, group)});
    if (const auto found = std::ranges::find(classes, settings.name, &TunedClass::name);
        found != classes.end()) {
      settings.description = found->description;
      settings.tables = found->tables;
    }
    for (const Tier tier : all_of<Tier>()) {
      settings.ttls[tier] = ttl_of_group(model, group, tier);
    }
  }
  return all;
}

}  // namespace lakesim
