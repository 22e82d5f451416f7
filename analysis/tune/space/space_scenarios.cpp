// The half of SearchSpace that turns a choice into a scenario, and into an engine's settings.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "analysis/tune/space/space.h"
#include "base/text.h"
#include "experiment/engines/engine_config.h"
#include "experiment/engines/mapping.h"
#include "experiment/engines/presets.h"

namespace lakesim {

Setting SearchSpace::whole_scenario(const Choice& choice) const {
  Setting scenario = base_;
  apply_choice(scenario, parameters_, choice);
  if (!problem_->classes.empty()) {
    put_strictest_ttls(scenario, choice);
  }
  Setting& policy = *scenario.find("policies")->find(problem_->policy);
  if (!table_list_.groups.empty()) {
    std::vector<const ListedGroup*> listed;
    for (std::size_t i = 0; i < table_list_.groups.size(); ++i) {
      if (choice[first_listing_ + i] > 0) {
        listed.push_back(&table_list_.groups[i]);
      }
    }
    put_table_list(policy, table_list_, listed);
  }
  if (engine_ != nullptr) {
    keep_to_printed_settings(policy);
  }
  return scenario;
}

// Nothing is known of a table that is in no class, so it gets the strictest of the classes' TTLs.
void SearchSpace::put_strictest_ttls(Setting& scenario, const Choice& choice) const {
  for (const TtlByGroup& ttl : ttls_by_group_) {
    double least = std::numeric_limits<double>::infinity();
    for (const std::size_t parameter : ttl.parameters) {
      least = std::min(least, parameters_[parameter].levels[choice[parameter]].amount);
    }
    for (const auto& [path, value] :
         level_for(ttl.for_all, ttl.parameters.empty() ? 0 : least).assignments) {
      scenario.put_path(path, value);
    }
  }
}

// What is simulated is what the engine would make of the printed settings.
void SearchSpace::keep_to_printed_settings(Setting& policy) const {
  const Setting options = options_from_properties(*engine_, engine_properties(policy)).options;
  for (const EngineProperty* property : engine_->properties(formats_)) {
    for (const FormatTier cache : property->caches(formats_)) {
      for (const std::string& path : {cache.path_of(property->option), cache.path_of("enabled")}) {
        if (const Setting* value = options.find_path(path)) {
          policy.put_path(path, *value);
        }
      }
    }
  }
}

Setting SearchSpace::scenario_without_cache() const {
  Setting scenario = with_one_policy(base_, problem_->policy);
  Setting& policy = scenario.find("policies")->children.front();
  policy.erase("tables");
  policy.put("enabled", write_setting(false));
  for (const TableFormat format : formats_) {
    for (const Tier tier : all_of<Tier>()) {
      policy.put_path(FormatTier{format, tier}.path_of("enabled"), write_setting(false));
    }
  }
  return scenario;
}

Setting SearchSpace::engine_properties(const Setting& policy) const {
  const Setting* config = policy.find("config");
  return properties_from_policy(
      *engine_, read_setting<Policy>(expand_preset(policy)),
      config != nullptr ? read_engine_config(*config, engine_).properties : Setting(), formats_);
}

std::string SearchSpace::engine_settings(const Choice& choice) const {
  if (engine_ == nullptr) {
    return {};
  }
  const Setting policy = *whole_scenario(choice).find("policies")->find(problem_->policy);
  return policy.find("tables") != nullptr
             ? settings_of_each_group(policy)
             : printed_properties(*engine_, engine_properties(policy), formats_);
}

// Groups with the same settings share a passage.
std::string SearchSpace::settings_of_each_group(const Setting& policy) const {
  struct Passage {
    std::string settings;
    std::vector<std::string> groups;
  };
  std::vector<Passage> passages;
  const auto add = [&](const std::string& group, const Setting& rules) {
    std::string settings = printed_properties(*engine_, engine_properties(rules), formats_);
    auto same = std::ranges::find(passages, settings, &Passage::settings);
    if (same == passages.end()) {
      same = passages.insert(same, {std::move(settings)});
    }
    same->groups.push_back(group);
  };
  Setting shared = policy;
  shared.erase("tables");
  for (const Setting& group : policy.find("tables")->children) {
    Setting own = shared;
    for (const Setting& tier : group.find("tiers")->children) {
      for (const Setting& option : tier.children) {
        own.put_path(fmt::format("tiers.{}.{}", tier.name, option.name), option);
      }
    }
    add(quote(group.name), own);
  }
  if (!problem_->classes.empty()) {
    add("any other table", shared);
  }
  if (passages.size() == 1) {
    return passages.front().settings;
  }
  std::string text = fmt::format(
      "{0} Each class of tables has its own settings. A join takes the shortest TTL among its\n"
      "{0} tables' classes, and no cache where any of them has none. classes.csv has their "
      "tables.\n",
      engine_->comment_mark());
  for (const Passage& passage : passages) {
    text += fmt::format("\n{} For {}:\n{}", engine_->comment_mark(),
                        fmt::join(passage.groups, ", "), passage.settings);
  }
  return text;
}

}  // namespace lakesim
