#include "experiment/cell_setup.h"

#include <algorithm>
#include <iterator>
#include <memory>

#include "experiment/running/model.h"
#include "sim/formats/table_formats.h"

namespace lakesim {
namespace {

Duration lifetime_under(const CachingRule& rule) {
  const Freshness& freshness = rule.freshness;
  if (!rule.enabled || freshness.ttl == Duration::zero() ||
      rule.invalidates_on(Invalidation::perfect)) {
    return {};
  }
  return std::min({freshness.expire == Expire::after_write ? freshness.ttl : kNever,
                   freshness.refresh_after, rule.refresh_every,
                   rule.refresh_table ? rule.refresh_table->every : kNever});
}

// A refresh does not count, since an entry can be served while its refresh is overdue.
bool can_outlast(const CachingRule& rule, Duration fresh_within) {
  return lifetime_under(rule) > Duration::zero() &&
         (rule.freshness.expire == Expire::after_access || rule.freshness.ttl > fresh_within);
}

bool has_ttl_past_freshness(const CachePlan& plan, const Catalog& catalog) {
  bool found = false;
  plan.for_each_rule([&](const CachePlan::PlacedRule& each) {
    found |= definition_of(each.tier).can_change &&
             can_outlast(*each.rule, catalog.groups()[each.group].settings.fresh_within);
  });
  return found;
}

// Everything about each group but how it is cached, which depends on the policy.
std::vector<CellSetup::Group> written_groups(const Model& model) {
  const Catalog& catalog = model.workload.catalog();
  const bool logged = model.workload.reach_of_logs().disturbs_readers;
  std::vector<CellSetup::Group> groups;
  for (const Catalog::Group& group : catalog.groups()) {
    groups.push_back(
        {.name = group.settings.name, .overwritten_in_place = logged, .files_replaced = logged});
  }
  for (const WriteStream& stream : model.scenario->writes) {
    const WriteStyle& style = stream.style;
    const Duration length =
        style.takes.quantile(0.99) +
        (style.intermediate ? style.intermediate->lasts.quantile(0.99) : Duration::zero());
    for (const Reference& name : stream.tables) {
      CellSetup::Group& group = groups[catalog.group_named(name)];
      group.overwritten_in_place |= style.action == Action::overwrite_in_place;
      group.files_replaced |= style.action == Action::replace_files;
      group.old_files_expire |=
          style.retention != kNever || style.action == Action::expire_snapshots;
      group.written_in_steps |= style.commit != Commit::atomic || style.intermediate.has_value();
      if (style.disturbs_readers()) {
        group.longest_write = std::max(group.longest_write, length);
      }
    }
  }
  return groups;
}

// The part that all policies of a sweep point share.
CellSetup setup_of_point(const Model& model) {
  const Scenario& scenario = *model.scenario;
  CellSetup setup;
  setup.groups = written_groups(model);
  setup.replays_log = model.workload.trace() != nullptr;
  setup.queries_carry_settings = std::ranges::any_of(
      scenario.queries, [](const QueryStream& stream) { return stream.settings.has_value(); });
  if (scenario.platform.metastore.service.rate_limit) {
    setup.rate_limits.emplace_back("metastore.rate_limit");
  }
  if (scenario.platform.object_store.service.rate_limit) {
    setup.rate_limits.emplace_back("object_store.rate_limit");
  }
  return setup;
}

void describe_policy(CellSetup& setup, const CachePlan& plan, const Platform& platform) {
  const Policy& policy = *plan.policy;
  setup.shared_capacity = policy.shared.capacity;
  setup.eviction = policy.shared.eviction.name;
  setup.limits_single_tiers = plan.budgets.size() > 1;
  setup.queries_carry_settings |= policy.follow_logged_settings;
  for (const GroupRules& group : policy.tables) {
    setup.groups_with_own_rules.push_back(group.name);
  }
  std::vector<TableFormat> formats;
  std::ranges::copy_if(all_of<TableFormat>(), std::back_inserter(formats), [&](TableFormat format) {
    return std::ranges::any_of(plan.formats_of_groups,
                               [&](const auto& has) { return has[format]; });
  });
  const TableFormat main_format = formats.empty() ? TableFormat::hive : formats.front();
  for (const TableFormat format : formats) {
    const bool differs = !policy.formats[format].given.children.empty() ||
                         std::ranges::count(policy.lacks_formats, format) > 0;
    const bool caches_any = std::ranges::any_of(definition_of(format).tiers, [&](Tier tier) {
      return policy.rule_of(format, tier).enabled || policy.rule_of(main_format, tier).enabled;
    });
    if (format != main_format && differs && caches_any) {
      setup.groups_with_own_rules.emplace_back(name_of(format));
    }
  }
  for (const Tier tier : all_of<Tier>()) {
    setup.rules[tier] = policy.rule_of(main_format, tier);
    for (const TableFormat format : formats) {
      setup.rules_of_formats[format][tier] = policy.rule_of(format, tier);
    }
  }
  setup.holds_iceberg_metadata = policy.planning.metadata_with_pointer &&
                                 std::ranges::count(formats, TableFormat::iceberg) > 0;
  plan.for_each_rule([&](const CachePlan::PlacedRule& each) {
    setup.is_bound |= each.rule->invalidates_on(Invalidation::perfect);
    Duration& longest = setup.longest_lifetime[each.tier];
    longest = std::max(longest, lifetime_under(*each.rule));
  });
  // A query's own settings can give its listings any TTL.
  for (std::size_t group = 0; group < setup.groups.size() && !setup.queries_carry_settings;
       ++group) {
    setup.groups[group].listing_lifetime = lifetime_under(plan.rules[group][Tier::files]);
  }
  setup.reader = policy.reader.over(platform.reader);
  setup.reader_options = write_setting(setup.reader).identity();
  setup.has_own_reader = !policy.reader.given.children.empty();
}

}  // namespace

const CellSetup::Group& CellSetup::group(std::string_view name) const {
  static const Group kUnknown;
  const auto found = std::ranges::find(groups, name, &Group::name);
  return found == groups.end() ? kUnknown : *found;
}

void add_cell_setups(Results& results, std::span<const Model> models) {
  auto cell = results.cells.begin();
  for (const Model& model : models) {
    const CellSetup shared = setup_of_point(model);
    for (const CachePlan& plan : model.caches) {
      const auto setup = std::make_shared<CellSetup>(shared);
      describe_policy(*setup, plan, model.scenario->platform);
      setup->can_be_too_stale =
          setup->queries_carry_settings || has_ttl_past_freshness(plan, model.workload.catalog());
      (cell++)->setup = setup;
    }
  }
}

const CellSetup& setup_of(const Cell& cell) {
  static const CellSetup kUnknown;
  return cell.setup ? *cell.setup : kUnknown;
}

}  // namespace lakesim
