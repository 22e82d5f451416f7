#include "experiment/scenario/idle_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "experiment/engines/engine.h"

namespace lakesim {
namespace {

// Whether any rule of a policy, at any sweep point, passes `test`.
template <class Test>
bool any_rule(std::span<const Model> models, std::size_t policy, Test test) {
  return std::ranges::any_of(models, [&](const Model& model) {
    bool passes = false;
    model.caches[policy].for_each_rule(
        [&](const CachePlan::PlacedRule& each) { passes = passes || test(*each.rule); });
    return passes;
  });
}

void warn_of_idle_keys(Results& results, std::span<const Model> models, std::size_t policy) {
  const auto warn_if = [&](bool given, std::string_view key, std::string_view needs, auto test) {
    if (given && !any_rule(models, policy, test)) {
      results.warnings.push_back(fmt::format("In the policy {}, {} has no effect without {}.",
                                             quote(results.policies[policy]), key, needs));
    }
  };
  using Rule = const CachingRule&;
  warn_if(any_rule(models, policy, [](Rule rule) { return rule.refresh_idle != kNever; }),
          "refresh_idle", "refresh_every", [](Rule rule) { return rule.refresh_every != kNever; });
  warn_if(any_rule(models, policy, [](Rule rule) { return rule.freshness.ttl_jitter != Share(); }),
          "ttl_jitter", "a ttl",
          [](Rule rule) { return rule.freshness.ttl != kNever || rule.freshness.adaptive_ttl; });
  for (const Tier tier : all_of<Tier>()) {
    const std::vector<bool>& left_out = models.back().caches[policy].left_out[tier];
    if (!left_out.empty() && std::ranges::count(left_out, false) == 0) {
      results.warnings.push_back(fmt::format(
          "In the policy {}, the tier {} caches nothing: its list of tables has none of the "
          "workload's, which have names such as {}.",
          quote(results.policies[policy]), name_of(tier),
          quote(models.back().workload.catalog().table_name(0))));
    }
  }
  const Policy& given = *models.front().caches[policy].policy;
  const Setting* of_preset =
      given.preset ? engine_named(given.preset->name).preset.find("events") : nullptr;
  const auto usual = of_preset != nullptr ? read_setting<EventPolling>(*of_preset) : EventPolling();
  warn_if(!write_setting(given.events).same_as(write_setting(usual)), "events",
          "invalidate_on: events",
          [](Rule rule) { return rule.invalidates_on(Invalidation::events); });
}

void warn_of_lacking_formats(Results& results, const Model& model) {
  for (const CachePlan& plan : model.caches) {
    for (const TableFormat format : plan.policy->lacks_formats) {
      if (model.workload.has_format(format)) {
        results.warnings.push_back(fmt::format(
            "The engine of the policy {} has no known cache for {} tables, so they are not cached. "
            "If it can read them at all, its real figures may differ.",
            quote(plan.policy->name), name_of(format)));
      }
    }
  }
}

void warn_of_idle_selections(Results& results, const Model& model) {
  for (const QueryStream& stream : model.scenario->queries) {
    const Catalog& catalog = model.workload.catalog();
    const TableSet tables(catalog, stream.first.tables);
    if (!stream.first.select.is_all() && !tables.any_partitioned(catalog)) {
      results.warnings.push_back(
          fmt::format("In the queries {}, select has no effect: their tables have no partitions.",
                      quote(stream.name)));
    }
  }
}

void warn_of_idle_tables(Results& results, const Model& model) {
  const Catalog& catalog = model.workload.catalog();
  const std::span<const TableId> logged = catalog.logged_ids();
  if (logged.empty()) {
    return;
  }
  std::vector<bool> used(catalog.groups().size());
  for (const TableId id : logged) {
    used[catalog.table(id).group] = true;
  }
  for (const QueryStream& stream : model.scenario->queries) {
    std::vector<TableChoice> choices = stream.joins;
    choices.push_back(stream.first);
    for (const TableChoice& choice : choices) {
      for (const Reference& group : choice.tables) {
        used[catalog.group_named(group)] = true;
      }
    }
  }
  const std::string example = quote(catalog.table_name(logged.front()));
  for (std::size_t group = 0; group < model.scenario->tables.size(); ++group) {
    // A group for whatever the others leave may well be left nothing.
    if (!used[group] && model.scenario->tables[group].match != std::vector<std::string>{"*"}) {
      results.warnings.push_back(
          fmt::format("The table group {} has none of the log's tables, so its settings apply to "
                      "no query. The log has names such as {}; `match` takes them by pattern.",
                      quote(model.scenario->tables[group].name), example));
    }
  }
  if (model.scenario->catalog && catalog.logged_in_catalog_file() < std::ssize(logged)) {
    results.warnings.push_back(
        fmt::format("The catalog has {} of the log's {}; the rest take their group's settings. The "
                    "log has names such as {}.",
                    with_commas(catalog.logged_in_catalog_file()),
                    counted(std::ssize(logged), "table"), example));
  }
}

bool changes_a_result(const Results& results, std::size_t axis) {
  std::map<std::vector<std::string>, const Cell*> first_seen;  // By policy and the other axes.
  for (const Cell& cell : results.cells) {
    std::vector<std::string> others = cell.point;
    others[axis] = cell.policy;
    const Cell& first = *first_seen.try_emplace(others, &cell).first->second;
    if (!std::ranges::equal(first.summary.estimates, cell.summary.estimates, {}, &Estimate::value,
                            &Estimate::value)) {
      return true;
    }
  }
  return first_seen.size() == results.cells.size();  // One value cannot.
}

}  // namespace

void warn_of_idle_settings(Results& results, std::span<const Model> models) {
  for (std::size_t policy = 0; policy < results.policies.size(); ++policy) {
    warn_of_idle_keys(results, models, policy);
  }
  for (const Model& model : models) {
    for (const std::string& warning : model.scenario->engine_warnings) {
      if (std::ranges::count(results.warnings, warning) == 0) {
        results.warnings.push_back(warning);
      }
    }
  }
  warn_of_lacking_formats(results, models.back());
  warn_of_idle_selections(results, models.back());
  warn_of_idle_tables(results, models.back());
  for (std::size_t axis = 0; axis < results.axes.size(); ++axis) {
    if (!changes_a_result(results, axis)) {
      results.warnings.push_back(fmt::format(
          "Sweeping {} changed no result. A tier's or a group's own key may override it, or the "
          "workload may never reach it.",
          quote(results.axes[axis])));
    }
  }
}

}  // namespace lakesim
