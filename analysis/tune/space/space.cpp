#include "analysis/tune/space/space.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/tune/space/tunable.h"
#include "base/text.h"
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

SearchSpace::SearchSpace(const TuningProblem& problem, const TuneRequest& request,
                         const Variant& start, const Period& period,
                         const std::function<const Cell&(const Setting&)>& measure, Inputs& inputs)
    : problem_(&problem),
      request_(&request),
      base_(problem.scenario),
      formats_(formats_in(start.model.workload)) {
  const Setting& source = problem.scenario;
  const std::string& policy = problem.policy;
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

  choose_groups(start, start_cell);
  std::vector<std::string> unlimited_by_writes;
  const std::vector<Tunable> tunables = engine_ != nullptr
                                            ? tunables_of_engine(*engine_, formats_)
                                            : tunables_of_policy(start, request.only);
  for (const Tunable& tunable : tunables) {
    const std::string path = level_for(tunable, 1).assignments.front().first;
    if (std::ranges::any_of(named, [&](const Parameter& parameter) {
          return parameter.levels.front().assignments.front().first == path;
        })) {
      continue;
    }
    if (!is_wanted(tunable, start, start_cell)) {
      if (engine_ != nullptr) {
        add_parameter(tunable, start, base, {});
      }
    } else if (tunable.option == "capacity") {
      const bool in_bytes = tunable.unit == ParameterUnit::bytes;
      const double most = measure(unbounded)
                              .summary[in_bytes ? "memory_peak_bytes" : "entries_peak"]
                              .value.value_or(1e12);
      add_parameter(tunable, start, base,
                    {in_bytes ? 4096.0 : 1.0, std::max(2 * most, in_bytes ? 8192.0 : 2.0)});
    } else {
      add_ttl(tunable, start, base, period);
      // On a log, the background changes limit it.
      if (!is_superseded(tunable, start) && definition_of(tunable.tiers.front()).can_change &&
          start.model.workload.trace() == nullptr) {
        unlimited_by_writes.push_back(tunable.name);
      }
    }
  }
  add_table_list(start);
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
  engine_ = &engine_named(*request_->engine);
  if (request_->per_group || !request_->vary.empty()) {
    throw InputError(
        "--engine searches only the settings that the engine has, so it does not go "
        "with --per-group or --vary");
  }
  const Policy& policy = start.scenario.policies.front();
  Setting& typed = *base_.find("policies")->find(problem_->policy);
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
  base_.find("policies")->put(problem_->policy, replacement);
  notes_.push_back(
      fmt::format("{} does not have `preset: {}`, so the search uses that preset's caches in its "
                  "place, with the "
                  "same reader{}.",
                  quote(problem_->policy), engine_->name,
                  replacement.find("capacity") != nullptr ? " and capacity" : ""));
}

void SearchSpace::choose_groups(const Variant& start, const Cell& cell) {
  const std::vector<Catalog::Group>& groups = start.model.workload.catalog().groups();
  for (std::uint32_t group = 0; group < groups.size() && request_->uses_classes(); ++group) {
    const std::string& name = groups[group].settings.name;
    const bool is_class = std::ranges::count(problem_->classes, name, &TunedClass::name) > 0;
    if (is_class || (groups[group].tables.count > 0 && cell.tables[group]["lookups"].value != 0)) {
      groups_.push_back(group);
    }
  }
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
  if (!is_exercised(tunable, cell)) {
    const std::string cause = fmt::format("no query looks up {}", name_of(tunable.tiers.front()));
    if (is_tier_named) {
      throw InputError(SourceLocation{"--only"},
                       cause + ", so this workload cannot tune that tier");
    }
    note_once(fmt::format("{} is left as it is: {}.", tunable.name, cause));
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
        request_->goal.is_default
            ? "The limits on the caches' sizes are left as they are."
            : "Capacities are left as they are, since more would cost nothing. To search them, "
              "bound memory, as in --require 'memory_peak_bytes<=512MiB'.");
    return false;
  }
  return true;
}

void SearchSpace::add_ttl(const Tunable& tunable, const Variant& start, const Variant& base,
                          const Period& period) {
  const Workload& workload = start.model.workload;
  const auto span_of = [&](const Tunable& each) {
    const double allowed = to_seconds(problem_->longest_ttl.value_or(kNever));
    return Span{1,
                workload.trace() != nullptr
                    ? allowed
                    : std::min(allowed, longest_testable_ttl(period, is_superseded(each, start)))};
  };
  const bool is_by_query = engine_ != nullptr && engine_->takes_settings_by_query;
  if (tunable.option != "ttl" || (engine_ != nullptr && !is_by_query) ||
      (groups_.size() < 2 && !request_->per_group)) {
    add_parameter(tunable, start, base, span_of(tunable));
    return;
  }
  Setting& policy = *base_.find("policies")->find(problem_->policy);
  if (is_by_query) {
    policy.put("strictest_in_joins", write_setting(true));
  }
  TtlByGroup& by_group = ttls_by_group_.emplace_back(TtlByGroup{tunable});
  for (const std::uint32_t group : groups_) {
    Tunable own = tunable;
    own.group = workload.catalog().groups()[group].settings.name;
    own.name = own.group + ":" + own.name;
    // A join takes the strictest TTL, so a group that has no use for this one gets the longest.
    const bool has_keys = has_keys_in(own, group, workload);
    if (accounts_of(own, workload).empty() || (!has_keys && !is_by_query)) {
      continue;
    }
    // A path can go through a name with dots in it only once that name exists.
    Setting& rules = policy.find("tables") != nullptr ? *policy.find("tables")
                                                      : policy.put("tables", Setting::map());
    if (rules.find(own.group) == nullptr) {
      rules.put(own.group, Setting::map());
    }
    by_group.parameters.push_back(parameters_.size());
    add_parameter(own, start, base, span_of(own));
    Parameter& added = parameters_.back();
    added.binds_joined_tables = is_by_query;
    if (!has_keys) {
      added.levels = {Level(added.levels.back())};
      added.start = 0;
    }
  }
}

void SearchSpace::add_table_list(const Variant& start) {
  if (engine_ == nullptr) {
    return;
  }
  table_list_ = table_list_of(*engine_, start, groups_);
  const auto is_searched = [&](const Parameter& parameter) {
    return parameter.role == Parameter::Role::ttl && parameter.levels.size() > 1 &&
           std::ranges::count(parameter.accounts, Account{table_list_.groups.front().group,
                                                          table_list_.property->tiers.front()}) > 0;
  };
  if (table_list_.groups.empty() || std::ranges::none_of(parameters_, is_searched)) {
    table_list_ = {};
    return;
  }
  first_listing_ = parameters_.size();
  for (const ListedGroup& listed : table_list_.groups) {
    Parameter& parameter = parameters_.emplace_back(
        Parameter{.name = start.model.workload.catalog().groups()[listed.group].settings.name +
                          ":" + table_list_.property->name,
                  .kind = Parameter::Kind::freshness,
                  .levels = {{.label = "off", .is_round = true},
                             {.label = "listed", .amount = 1, .is_round = true, .position = 1}},
                  .start = listed.is_listed_at_start ? 1U : 0U,
                  .role = Parameter::Role::listing,
                  .accounts = {{listed.group, table_list_.property->tiers.front()}}});
    start_labels_.push_back(parameter.levels[parameter.start].label);
  }
  if (table_list_.unnamed > 0) {
    notes_.push_back(fmt::format(
        "{} takes only names of the form SCHEMA.TABLE, so the listings of {} are not cached.",
        table_list_.property->name, counted(table_list_.unnamed, "table")));
  }
}

Level SearchSpace::level_for(const Tunable& tunable, double amount) const {
  Level level = level_of(tunable.unit, amount);
  const std::string policy = fmt::format("policies.{}.", problem_->policy);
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

void SearchSpace::add_parameter(const Tunable& tunable, const Variant& start, const Variant& base,
                                Span span) {
  const double least = span.least;
  const double most = span.most;
  const bool is_capacity = tunable.option == "capacity";
  const auto can_take = [&](std::optional<double> amount) {
    const double unit = tunable.unit == ParameterUnit::minutes ? 60 : 1;
    return amount && (engine_ == nullptr || (std::isinf(*amount) ? tunable.can_be_endless
                                             : *amount == 0      ? tunable.can_be_off
                                                                 : std::fmod(*amount, unit) == 0));
  };
  Parameter parameter{.name = tunable.name,
                      .kind = is_capacity ? Parameter::Kind::capacity : Parameter::Kind::freshness,
                      .role = is_capacity               ? Parameter::Role::other
                              : tunable.option == "ttl" ? Parameter::Role::ttl
                                                        : Parameter::Role::refresh,
                      .accounts = accounts_of(tunable, start.model.workload)};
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
  const bool is_too_long =
      !is_capacity && problem_->longest_ttl && !parameter.levels.empty() && first > most;
  if (!can_take(first) || is_too_long) {
    if (parameter.levels.empty()) {
      throw InputError(fmt::format("{} cannot express what {} has for {}", engine_->name,
                                   quote(problem_->policy), tunable.name));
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
    if (parameters_[parameter].kind == kind) {
      choice[parameter] = parameters_[parameter].level_up_to(amount);
    }
  }
  return choice;
}

}  // namespace lakesim
