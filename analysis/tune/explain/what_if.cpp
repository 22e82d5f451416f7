#include "analysis/tune/explain/what_if.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "analysis/tune/space/space.h"

namespace lakesim {
namespace {

constexpr double kAsLongAsAllowed = std::numeric_limits<double>::infinity();

// An entry is reloaded once it has used up this share of its TTL.
constexpr double kRefreshShare = 0.75;

Setting& only_policy(Setting& scenario) { return scenario.find("policies")->children.front(); }

// The options of one group in one tier, which override all others of the policy.
Setting& options_of(Setting& policy, const std::string& group, Tier tier) {
  Setting* options = &policy;
  for (const std::string_view name : {std::string_view("tables"), std::string_view(group),
                                      std::string_view("tiers"), name_of(tier)}) {
    Setting* child = options->find(name);
    options = child != nullptr ? child : &options->put(name, Setting::map());
  }
  return *options;
}

Setting at_freshness(Setting scenario, Duration fresh_within) {
  for (Setting& group : scenario.find("tables")->children) {
    group.put("fresh_within", write_setting(fresh_within));
  }
  return scenario;
}

Setting with_option_everywhere(Setting scenario, const WhatIfBasis& basis, std::string_view option,
                               const Setting& value) {
  for (const GroupSettings& group : basis.groups) {
    for (const Tier tier : kHiveTiers) {
      options_of(only_policy(scenario), group.name, tier).put(option, value);
    }
  }
  return scenario;
}

Setting invalidated_on(Invalidation signal, const WhatIfBasis& basis, const Choice& choice) {
  return with_option_everywhere(basis.space->scenario(choice), basis, "invalidate_on",
                                write_setting(std::vector{signal, Invalidation::own_writes}));
}

Setting with_perfect_invalidation(const WhatIfBasis& basis) {
  const Choice longest =
      basis.space->with_all(basis.winner, Parameter::Kind::freshness, kAsLongAsAllowed);
  Setting scenario = invalidated_on(Invalidation::perfect, basis, longest);
  for (const std::string_view option : {"ttl", "refresh_after", "refresh_every"}) {
    scenario = with_option_everywhere(std::move(scenario), basis, option, write_setting(kNever));
  }
  return scenario;
}

bool is_of_files(const Parameter& parameter) {
  return std::ranges::count(parameter.accounts, Tier::files, &Account::tier) > 0;
}

// An overwrite in place raises no event, and a replaced file is gone before its event is read. So
// listings keep their settings, and only the metastore's tiers live longer.
Setting with_events(const WhatIfBasis& basis) {
  const Choice longest =
      basis.space->with_all(basis.winner, Parameter::Kind::freshness, kAsLongAsAllowed);
  Choice choice = basis.winner;
  for (std::size_t i = 0; i < choice.size(); ++i) {
    choice[i] = is_of_files(basis.space->parameters()[i]) ? choice[i] : longest[i];
  }
  Setting scenario = invalidated_on(Invalidation::events, basis, choice);
  only_policy(scenario).put_path("events.poll", write_setting(kWhatIfPolling));
  return scenario;
}

Setting with_refresh_ahead(const WhatIfBasis& basis) {
  Setting scenario = basis.space->scenario(basis.winner);
  for (const GroupSettings& group : basis.groups) {
    for (const Tier tier : kHiveTiers) {
      if (const Duration ttl = group.ttls[tier].value_or(Duration());
          ttl > Duration() && ttl != kNever) {
        options_of(only_policy(scenario), group.name, tier)
            .put("refresh_after", write_setting(from_seconds(kRefreshShare * to_seconds(ttl))));
      }
    }
  }
  return scenario;
}

// A folder's files then never change, so their listing can be kept. What can go stale is the
// location that leads to them, in the schema or the partition.
Setting with_new_locations(const WhatIfBasis& basis) {
  Choice choice = basis.winner;
  for (std::size_t i = 0; i < choice.size(); ++i) {
    const Parameter& parameter = basis.space->parameters()[i];
    for (const Account& account : parameter.accounts) {
      const auto group = std::ranges::find(basis.groups, account.group, &GroupSettings::group);
      if (group == basis.groups.end() || group->overwritten_tables == 0 ||
          parameter.role == Parameter::Role::other) {
        continue;
      }
      if (account.tier == Tier::schema || account.tier == Tier::partitions) {
        choice[i] = std::min(choice[i], parameter.level_up_to(to_seconds(group->fresh_within)));
      } else if (account.tier == Tier::files && parameter.accounts.size() == 1) {
        choice[i] = parameter.levels.size() - 1;
      }
    }
  }
  return basis.space->scenario(choice);
}

}  // namespace

std::vector<WhatIf> simulate_what_ifs(const WhatIfBasis& basis, Trials& trials, int replications) {
  std::vector<WhatIf> what_ifs;
  std::vector<TrialCase> cases;
  const auto add = [&](WhatIf what_if, Setting scenario) {
    cases.push_back({.scenario = std::move(scenario),
                     .moves_instead_of_overwriting = what_if.kind == WhatIf::Kind::new_locations,
                     .measures_memory = false});
    what_ifs.push_back(std::move(what_if));
  };
  for (std::size_t i = 0; i < kOtherFreshness.size(); ++i) {
    const Duration other = kOtherFreshness[i];
    if (std::ranges::count(basis.groups, other, &GroupSettings::fresh_within) ==
        std::ssize(basis.groups)) {
      continue;
    }
    if (const std::optional<Choice> choice = basis.best_at_freshness(i)) {
      add({WhatIf::Kind::freshness, other}, at_freshness(basis.space->scenario(*choice), other));
    }
  }
  add({WhatIf::Kind::events}, with_events(basis));
  add({WhatIf::Kind::refresh_ahead}, with_refresh_ahead(basis));
  if (std::ranges::any_of(
          basis.groups, [](const GroupSettings& group) { return group.overwritten_tables > 0; })) {
    add({WhatIf::Kind::new_locations}, with_new_locations(basis));
  }
  add({WhatIf::Kind::perfect}, with_perfect_invalidation(basis));

  const std::vector<const Measurement*> measured = trials.measure(cases, replications);
  for (std::size_t i = 0; i < what_ifs.size(); ++i) {
    what_ifs[i].cell = static_cast<const Cell&>(*measured[i]);
  }
  return what_ifs;
}

}  // namespace lakesim
