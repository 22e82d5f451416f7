#include "analysis/tune/space.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/tune/knobs.h"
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
    : request_(&request), policy_(policy), base_(source) {
  base_.erase("expect");
  // ByteHouse's names would win over the keys that the dials set, so they become those keys.
  Setting& typed = *base_.find("policies")->find(policy);
  for (const Tier tier : all_of<Tier>()) {
    const QuerySettings::ForTier& named = start.scenario.policies.front().bytehouse.tiers[tier];
    if (named.ttl) {
      typed.put_path(fmt::format("tiers.{}.ttl", name_of(tier)), write_setting(named.ttl->value));
    }
    if (named.enabled) {
      typed.put_path(fmt::format("tiers.{}.enabled", name_of(tier)), write_setting(*named.enabled));
    }
    typed.erase(kByteHouseNames[tier].ttl);
    typed.erase(kByteHouseNames[tier].enable);
  }
  if (request.engine) {
    adopt_engine(start);
  }
  const Variant base(with_one_policy(base_, policy), inputs);
  const Cell& start_cell = measure(with_one_policy(source, policy));
  std::vector<Dial> named;
  for (const std::string& text : request.vary) {
    named.push_back(dial_from_text(text, policy, write_setting(start.scenario)));
    require_judgeable(named.back().name, start, start_cell);
  }
  // No capacity above what the caches hold when nothing leaves them can matter.
  Setting roomy = with_one_policy(source, policy);
  roomy.find("policies")->put(policy, Setting::map());

  std::vector<std::string> unlimited_by_writes;
  for (const Knob& knob : engine_ ? engine_->knobs : knobs_of_policy(start, request)) {
    const std::string path = level_for(knob, 1).assignments.front().first;
    if (std::ranges::any_of(named, [&](const Dial& dial) {
          return dial.levels.front().assignments.front().first == path;
        })) {
      continue;
    }
    if (!is_wanted(knob, start, start_cell)) {
      if (engine_) {
        add_dial(knob, start, base, 1, 0);
      }
    } else if (knob.key == "capacity") {
      const bool in_bytes = knob.scale == ParameterUnit::bytes;
      const double most =
          measure(roomy).summary[in_bytes ? "memory_peak_bytes" : "entries_peak"].value.value_or(
              1e12);
      add_dial(knob, start, base, in_bytes ? 4096 : 1, std::max(2 * most, in_bytes ? 8192.0 : 2.0));
    } else {
      const bool can_go_stale = is_superseded(knob, start);
      add_dial(knob, start, base, 1, longest_testable_ttl(period, can_go_stale));
      if (!can_go_stale) {
        unlimited_by_writes.push_back(knob.name);
      }
    }
  }
  if (!unlimited_by_writes.empty()) {
    notes_.push_back(
        fmt::format("No write in this workload outdates what is held under {}, so no staleness "
                    "limits that. If such writes do happen, add them.",
                    fmt::join(unlimited_by_writes, ", ")));
  }
  const Setting resolved = write_setting(start.scenario);
  for (Dial& dial : named) {
    const Setting* present = resolved.find_path(dial.levels.front().assignments.front().first);
    start_labels_.push_back(present != nullptr ? yaml_line(*present) : "unset");
    dials_.push_back(std::move(dial));
  }
  if (std::ranges::none_of(dials_, [](const Dial& dial) { return dial.levels.size() > 1; })) {
    throw InputError(has_writes(start.model) ? "there is nothing to tune; see --only and --vary"
                                             : kNoWrites);
  }
}

// A policy that is not this engine's gives way to the engine's preset, but keeps its reader.
void SearchSpace::adopt_engine(const Variant& start) {
  engine_ = engine_named(*request_->engine);
  if (request_->per_group || !request_->vary.empty()) {
    throw InputError(
        "--engine searches only the settings that the engine has, so it does not go "
        "with --per-group or --vary");
  }
  const Policy& policy = start.scenario.policies.front();
  Setting& typed = *base_.find("policies")->find(policy_);
  if (policy.preset &&
      preset_names()[index_of_word(policy.preset->name, preset_names())] == engine_->name) {
    typed.erase("tables");
    return;
  }
  Setting replacement = Setting::map();
  replacement.put("preset", Setting::of(engine_->name));
  replacement.put("reader", write_setting(policy.reader.over(start.scenario.platform.reader)));
  const bool has_capacity_knob = std::ranges::count(engine_->knobs, "capacity", &Knob::key) > 0;
  if (!has_capacity_knob && policy.shared.capacity != Capacity()) {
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

bool SearchSpace::is_wanted(const Knob& knob, const Variant& start, const Cell& cell) {
  const std::vector<std::string>& only = request_->only;
  bool is_named = false;
  bool is_tier_named = false;
  for (const std::string& word : only) {
    const bool covers = word_covers(word, knob);
    is_named = is_named || covers;
    is_tier_named = is_tier_named || (covers && word != "ttl" && word != "capacity");
  }
  const bool is_capacity = knob.key == "capacity";
  const auto note_once = [&](const std::string& note) {
    if (std::ranges::find(notes_, note) == notes_.end()) {
      notes_.push_back(note);
    }
  };
  if (!only.empty() && !is_named) {
    return false;
  }
  if (!is_exercised(knob, start, cell)) {
    Knob of_all = knob;
    of_all.group.clear();
    if (!is_exercised(of_all, start, cell)) {
      const std::string cause = fmt::format("no query looks up {}", name_of(knob.tiers.front()));
      if (is_tier_named) {
        throw InputError(SourceLocation{"--only"},
                         cause + ", so this workload cannot tune that tier");
      }
      note_once(fmt::format("{} is left as it is: {}.",
                            of_all.tiers.size() > 1 ? knob.name : "A tier", cause));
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

Level SearchSpace::level_for(const Knob& knob, double amount) const {
  Level level = level_of(knob.scale, amount);
  const std::string policy = fmt::format("policies.{}.", policy_);
  if (knob.tiers.empty()) {
    level.assignments.emplace_back(policy + knob.key, Setting::of(level.label));
  }
  for (const Tier tier : knob.tiers) {
    const std::string path =
        fmt::format("{}{}tiers.{}.", policy, knob.group.empty() ? "" : "tables." + knob.group + ".",
                    name_of(tier));
    level.assignments.emplace_back(path + knob.key, Setting::of(level.label));
    if (knob.key == "ttl") {
      level.assignments.emplace_back(path + "enabled", write_setting(amount > 0));
    }
  }
  if (knob.key == "ttl" && amount == 0) {
    level.label = "off";
  }
  return level;
}

// With `most` below `least`, the dial is fixed.
void SearchSpace::add_dial(const Knob& knob, const Variant& start, const Variant& base,
                           double least, double most) {
  const auto can_take = [&](std::optional<double> amount) {
    const double unit = knob.scale == ParameterUnit::minutes ? 60 : 1;
    return amount && (!engine_ || (std::isinf(*amount) ? knob.can_be_endless
                                   : *amount == 0      ? knob.can_be_off
                                                       : std::fmod(*amount, unit) == 0));
  };
  Dial dial{knob.name, knob.key == "capacity" ? Dial::Kind::capacity : Dial::Kind::freshness};
  for (const Level& level : ladder(knob.scale, least, most)) {
    dial.levels.push_back(level_for(knob, level.amount));
  }
  if (knob.can_be_off && most >= least) {
    dial.levels.push_back(level_for(knob, 0));
  }
  for (const Bound& bound : request_->goal.bounds) {  // A capacity at the limit is sure to keep it.
    if (knob.scale == ParameterUnit::bytes && bound.target.declared().unit == Metric::Unit::bytes &&
        bound.limit >= least && bound.limit < most &&
        std::ranges::count(dial.levels, std::floor(bound.limit), &Level::amount) == 0) {
      dial.levels.push_back(level_for(knob, std::floor(bound.limit)));
    }
  }
  const std::optional<double> at_start = amount_under(knob, start);
  std::optional<double> first = knob.key == "ttl" ? at_start : amount_under(knob, base);
  first = can_take(first) ? first : amount_under(knob, base);
  if (!can_take(first)) {
    if (dial.levels.empty()) {
      throw InputError(fmt::format("{} cannot express what {} has for {}", engine_->name,
                                   quote(policy_), knob.name));
    }
    const auto [lowest, highest] = std::ranges::minmax(dial.levels, {}, &Level::amount);
    first = first == 0 ? lowest.amount : highest.amount;
  }
  dial.arrange(level_for(knob, *first));
  const bool shares_capacity =
      knob.key == "capacity" && !knob.tiers.empty() &&
      !start.scenario.policies.front().tiers[knob.tiers.front()].sets("capacity");
  start_labels_.push_back(shares_capacity || !at_start ? "-" : level_for(knob, *at_start).label);
  dials_.push_back(std::move(dial));
}

Choice SearchSpace::origin() const {
  Choice choice;
  for (const Dial& dial : dials_) {
    choice.push_back(dial.start);
  }
  return choice;
}

Choice SearchSpace::with_all(Choice choice, Dial::Kind kind, double amount) const {
  for (std::size_t dial = 0; dial < dials_.size(); ++dial) {
    const std::vector<Level>& levels = dials_[dial].levels;
    if (dials_[dial].kind == kind) {
      const auto above = std::ranges::upper_bound(levels, amount, {}, &Level::amount);
      choice[dial] =
          static_cast<std::size_t>(std::max<std::ptrdiff_t>(1, above - levels.begin()) - 1);
    }
  }
  return choice;
}

Setting SearchSpace::whole_scenario(const Choice& choice) const {
  Setting scenario = base_;
  apply_choice(scenario, dials_, choice);
  return scenario;
}

std::string SearchSpace::engine_settings(const Choice& choice) const {
  std::vector<double> amounts;
  for (std::size_t dial = 0; dial < dials_.size(); ++dial) {
    amounts.push_back(dials_[dial].levels[choice[dial]].amount);
  }
  return engine_ ? engine_->spell(*engine_, amounts) : "";
}

}  // namespace lakesim
