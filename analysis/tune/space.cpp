#include "analysis/tune/space.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/tune/tunable.h"
#include "base/text.h"
#include "experiment/engines/engine_config.h"
#include "experiment/engines/mapping.h"
#include "experiment/engines/presets.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

bool concerns_memory(const Goal& goal) {
  const auto is_memory = [](const Target& target) {
    return target.declared().unit == Metric::Unit::bytes ||
           target.declared().unit == Metric::Unit::entries;
  };
  return is_memory(goal.objective) || std::ranges::any_of(goal.bounds, is_memory, &Bound::target);
}

// The scenario with every option spelt out, and with each engine property name that `typed` uses,
// so that --vary finds the starting value under either name.
Setting starting_values(const Scenario& scenario, const Setting& typed) {
  Setting resolved = write_setting(scenario);
  Setting& policy = *resolved.find("policies")->find(typed.name);
  for (const Engine& engine : all_engines()) {
    for (const EngineProperty* property : engine.properties()) {
      if (property->in_any_policy && typed.find(property->name) != nullptr) {
        policy.put(property->name, *policy.find_path(property->path_in(property->tiers.front())));
      }
    }
  }
  return resolved;
}

}  // namespace

Setting with_one_policy(Setting scenario, const std::string& policy) {
  std::erase_if(scenario.find("policies")->children,
                [&](const Setting& each) { return each.name != policy; });
  for (const std::string_view key : {"baseline", "expect", "precision"}) {
    scenario.erase(key);
  }
  return scenario;
}

SearchSpace::SearchSpace(const Setting& source, const std::string& policy,
                         const TuneRequest& request, const Variant& start, const Period& period,
                         const std::function<const Cell&(const Setting&)>& measure, Inputs& inputs)
    : request_(&request),
      policy_(policy),
      base_(source),
      formats_(formats_in(start.model.workload)) {
  base_.erase("expect");
  // An engine's property names would win over the options that the search sets.
  replace_property_names(*base_.find("policies")->find(policy));
  if (request.engine) {
    adopt_engine(start);
  }
  const Variant base(with_one_policy(base_, policy), inputs);
  const Cell& start_cell = measure(with_one_policy(source, policy));
  const Setting resolved = starting_values(start.scenario, *source.find("policies")->find(policy));
  std::vector<Parameter> named;
  for (const std::string& text : request.vary) {
    named.push_back(parameter_from_text(text, policy, resolved));
    require_judgeable(named.back().name, start, start_cell);
  }
  // A cache that never drops an entry shows the largest capacity that could make a difference.
  Setting unbounded = with_one_policy(source, policy);
  unbounded.find("policies")->put(policy, Setting::map());

  std::vector<std::string> unlimited_by_writes;
  const std::vector<Tunable> tunables = engine_ != nullptr ? tunables_of_engine(*engine_, formats_)
                                                           : tunables_of_policy(start, request);
  for (const Tunable& tunable : tunables) {
    const std::string path = level_for(tunable, 1).assignments.front().first;
    if (std::ranges::any_of(named, [&](const Parameter& parameter) {
          return parameter.levels.front().assignments.front().first == path;
        })) {
      continue;
    }
    if (!is_wanted(tunable, start, start_cell)) {
      if (engine_ != nullptr) {
        add_parameter(tunable, start, base, 1, 0);
      }
    } else if (tunable.option == "capacity") {
      const bool in_bytes = tunable.unit == ParameterUnit::bytes;
      const double most = measure(unbounded)
                              .summary[in_bytes ? "memory_peak_bytes" : "entries_peak"]
                              .value.value_or(1e12);
      add_parameter(tunable, start, base, in_bytes ? 4096 : 1,
                    std::max(2 * most, in_bytes ? 8192.0 : 2.0));
    } else {
      const bool can_go_stale = is_superseded(tunable, start);
      add_parameter(tunable, start, base, 1, longest_testable_ttl(period, can_go_stale));
      if (!can_go_stale && definition_of(tunable.tiers.front()).can_change) {
        unlimited_by_writes.push_back(tunable.name);
      }
    }
  }
  if (!unlimited_by_writes.empty()) {
    notes_.push_back(
        fmt::format("No write in this workload outdates what is held under {}, so no staleness "
                    "limits that. If such writes do happen, add them.",
                    fmt::join(unlimited_by_writes, ", ")));
  }
  for (Parameter& parameter : named) {
    const Setting* present = resolved.find_path(parameter.levels.front().assignments.front().first);
    start_labels_.push_back(present != nullptr ? yaml_line(*present) : "unset");
    parameters_.push_back(std::move(parameter));
  }
  if (engine_ != nullptr && tunables.empty()) {
    notes_.push_back(
        fmt::format("{} has no cache setting to tune for these tables' format.", engine_->title));
    // The one choice is still run, to say whether the engine as it is meets the bounds.
    parameters_.push_back({.name = "cache settings", .levels = {{.label = "none"}}});
    start_labels_.emplace_back("none");
  } else if (std::ranges::none_of(parameters_, [](const Parameter& parameter) {
               return parameter.levels.size() > 1;
             })) {
    throw InputError(has_writes(start.model) ? "there is nothing to tune; see --only and --vary"
                                             : kNoWrites);
  }
}

// A policy without this engine's preset is replaced by the preset, and keeps only its reader.
void SearchSpace::adopt_engine(const Variant& start) {
  engine_ = at_location({"--engine"}, "", [&] { return &engine_named(*request_->engine); });
  if (request_->per_group || !request_->vary.empty()) {
    throw InputError(
        "--engine searches only the settings that the engine has, so it does not go "
        "with --per-group or --vary");
  }
  const Policy& policy = start.scenario.policies.front();
  Setting& typed = *base_.find("policies")->find(policy_);
  if (policy.preset && &engine_named(policy.preset->name) == engine_) {
    typed.erase("tables");
    return;
  }
  Setting replacement = Setting::map();
  replacement.put("preset", Setting::of(engine_->name));
  replacement.put("reader", write_setting(policy.reader.over(start.scenario.platform.reader)));
  const bool has_capacity_tunable =
      std::ranges::count(tunables_of_engine(*engine_, formats_), "capacity", &Tunable::option) > 0;
  if (!has_capacity_tunable && policy.shared.capacity != Capacity()) {
    replacement.put("capacity", write_setting(policy.shared.capacity));
  }
  base_.find("policies")->put(policy_, replacement);
  notes_.push_back(
      fmt::format("{} does not have `preset: {}`, so the search uses that preset's caches in its "
                  "place, with the "
                  "same reader{}.",
                  quote(policy_), engine_->name,
                  replacement.find("capacity") != nullptr ? " and capacity" : ""));
}

bool SearchSpace::is_wanted(const Tunable& tunable, const Variant& start, const Cell& cell) {
  const std::vector<std::string>& only = request_->only;
  bool is_named = false;
  bool is_tier_named = false;
  for (const std::string& word : only) {
    const bool covers = word_covers(word, tunable);
    is_named = is_named || covers;
    is_tier_named = is_tier_named || (covers && word != "ttl" && word != "capacity");
  }
  const bool is_capacity = tunable.option == "capacity";
  const auto note_once = [&](const std::string& note) {
    if (std::ranges::find(notes_, note) == notes_.end()) {
      notes_.push_back(note);
    }
  };
  if (!only.empty() && !is_named) {
    return false;
  }
  if (!is_exercised(tunable, start, cell)) {
    Tunable of_all = tunable;
    of_all.group.clear();
    if (!is_exercised(of_all, start, cell)) {
      const std::string cause = fmt::format("no query looks up {}", name_of(tunable.tiers.front()));
      if (is_tier_named) {
        throw InputError(SourceLocation{"--only"},
                         cause + ", so this workload cannot tune that tier");
      }
      note_once(fmt::format("{} is left as it is: {}.",
                            of_all.tiers.size() > 1 ? tunable.name : "A tier", cause));
    }
    return false;
  }
  if (!is_capacity && !has_writes(start.model)) {
    if (is_named) {
      throw InputError(SourceLocation{"--only"}, kNoWrites);
    }
    note_once(fmt::format("TTLs are left as they are: {}.", kNoWrites));
    return false;
  }
  if (is_capacity && !is_named && !concerns_memory(request_->goal)) {
    note_once(
        "Capacities are left as they are, since more would cost nothing. To search them, "
        "bound memory, as in --require 'memory_peak_bytes<=512MiB'.");
    return false;
  }
  return true;
}

Level SearchSpace::level_for(const Tunable& tunable, double amount) const {
  Level level = level_of(tunable.unit, amount);
  const std::string policy = fmt::format("policies.{}.", policy_);
  for (const std::string& path : tunable.paths_of(tunable.option)) {
    level.assignments.emplace_back(policy + path, Setting::of(level.label));
  }
  if (tunable.option == "ttl") {
    for (const std::string& path : tunable.paths_of("enabled")) {
      level.assignments.emplace_back(policy + path, write_setting(amount > 0));
    }
  }
  if (tunable.option == "ttl" && amount == 0) {
    level.label = "off";
  }
  return level;
}

// If `most` is below `least`, the parameter has only its starting value.
void SearchSpace::add_parameter(const Tunable& tunable, const Variant& start, const Variant& base,
                                double least, double most) {
  const auto can_take = [&](std::optional<double> amount) {
    const double unit = tunable.unit == ParameterUnit::minutes ? 60 : 1;
    return amount && (engine_ == nullptr || (std::isinf(*amount) ? tunable.can_be_endless
                                             : *amount == 0      ? tunable.can_be_off
                                                                 : std::fmod(*amount, unit) == 0));
  };
  Parameter parameter{tunable.name, tunable.option == "capacity" ? Parameter::Kind::capacity
                                                                 : Parameter::Kind::freshness};
  for (const Level& level : levels_between(tunable.unit, least, most)) {
    parameter.levels.push_back(level_for(tunable, level.amount));
  }
  if (tunable.can_be_off && most >= least) {
    parameter.levels.push_back(level_for(tunable, 0));
  }
  for (const Bound& bound : request_->goal.bounds) {  // A capacity at the limit is sure to keep it.
    if (tunable.unit == ParameterUnit::bytes &&
        bound.target.declared().unit == Metric::Unit::bytes && bound.limit >= least &&
        bound.limit < most &&
        std::ranges::count(parameter.levels, std::floor(bound.limit), &Level::amount) == 0) {
      parameter.levels.push_back(level_for(tunable, std::floor(bound.limit)));
    }
  }
  const std::optional<double> at_start = amount_under(tunable, start);
  std::optional<double> first = tunable.option == "ttl" ? at_start : amount_under(tunable, base);
  first = can_take(first) ? first : amount_under(tunable, base);
  if (!can_take(first)) {
    if (parameter.levels.empty()) {
      throw InputError(fmt::format("{} cannot express what {} has for {}", engine_->name,
                                   quote(policy_), tunable.name));
    }
    const auto [lowest, highest] = std::ranges::minmax(parameter.levels, {}, &Level::amount);
    first = first == 0 ? lowest.amount : highest.amount;
  }
  parameter.arrange(level_for(tunable, *first));
  const bool shares_capacity =
      tunable.option == "capacity" && !tunable.tiers.empty() &&
      !start.scenario.policies.front().tiers[tunable.tiers.front()].sets("capacity");
  start_labels_.push_back(shares_capacity || !at_start ? "-" : level_for(tunable, *at_start).label);
  parameters_.push_back(std::move(parameter));
}

Choice SearchSpace::origin() const {
  Choice choice;
  for (const Parameter& parameter : parameters_) {
    choice.push_back(parameter.start);
  }
  return choice;
}

Choice SearchSpace::with_all(Choice choice, Parameter::Kind kind, double amount) const {
  for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
    const std::vector<Level>& levels = parameters_[parameter].levels;
    if (parameters_[parameter].kind == kind) {
      const auto above = std::ranges::upper_bound(levels, amount, {}, &Level::amount);
      choice[parameter] =
          static_cast<std::size_t>(std::max<std::ptrdiff_t>(1, above - levels.begin()) - 1);
    }
  }
  return choice;
}

Setting SearchSpace::whole_scenario(const Choice& choice) const {
  Setting scenario = base_;
  apply_choice(scenario, parameters_, choice);
  if (engine_ != nullptr) {
    // What is simulated is what the engine would make of the printed settings.
    const Setting options = options_from_properties(*engine_, engine_properties(scenario)).options;
    Setting& policy = *scenario.find("policies")->find(policy_);
    for (const EngineProperty* property : engine_->properties(formats_)) {
      for (const FormatTier cache : property->caches(formats_)) {
        for (const std::string& path :
             {cache.path_of(property->option), cache.path_of("enabled")}) {
          if (const Setting* value = options.find_path(path)) {
            policy.put_path(path, *value);
          }
        }
      }
    }
  }
  return scenario;
}

Setting SearchSpace::engine_properties(const Setting& scenario) const {
  const Setting& typed = *scenario.find("policies")->find(policy_);
  const Setting* config = typed.find("config");
  return properties_from_policy(
      *engine_, read_setting<Policy>(expand_preset(typed)),
      config != nullptr ? read_engine_config(*config, engine_).properties : Setting(), formats_);
}

std::string SearchSpace::engine_settings(const Choice& choice) const {
  return engine_ != nullptr
             ? printed_properties(*engine_, engine_properties(whole_scenario(choice)), formats_)
             : "";
}

}  // namespace lakesim
