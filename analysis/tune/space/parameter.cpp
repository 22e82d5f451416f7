#include "analysis/tune/space/parameter.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/text.h"
#include "experiment/engines/presets.h"
#include "experiment/scenario/sweep.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

constexpr std::array kTimeSteps{1.0,   2.0,   5.0,    10.0,   15.0,   30.0,    60.0,    120.0,
                                300.0, 600.0, 1800.0, 3600.0, 7200.0, 21600.0, 43200.0, 86400.0};
constexpr std::array kRoundTimes{1.0,    2.0,     5.0,     10.0,    15.0,    30.0,
                                 45.0,   60.0,    120.0,   180.0,   300.0,   600.0,
                                 900.0,  1200.0,  1800.0,  2700.0,  3600.0,  5400.0,
                                 7200.0, 10800.0, 14400.0, 21600.0, 28800.0, 43200.0};

// The gap to the next level: the largest round step within 4%.
double step_from(ParameterUnit unit, double amount) {
  const double most = amount / 25;
  if (unit == ParameterUnit::bytes) {
    return std::max(1.0, std::exp2(std::floor(std::log2(most))));
  }
  const double decade = std::pow(10, std::floor(std::log10(most)));
  const double decimal = decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
  if (unit == ParameterUnit::number || unit == ParameterUnit::entries) {
    return unit == ParameterUnit::number ? decimal : std::max(1.0, decimal);
  }
  if (most > 2 * kTimeSteps.back()) {
    return kTimeSteps.back() * std::exp2(std::floor(std::log2(most / kTimeSteps.back())));
  }
  const auto* above = std::ranges::upper_bound(kTimeSteps, std::max(most, 1.0));
  return std::max(above[-1], unit == ParameterUnit::minutes ? 60.0 : 1.0);
}

bool is_round_amount(ParameterUnit unit, double amount) {
  if (amount == 0 || std::isinf(amount)) {
    return true;
  }
  if (unit == ParameterUnit::seconds || unit == ParameterUnit::minutes) {
    return std::ranges::binary_search(kRoundTimes, amount) || std::fmod(amount, 86400) == 0;
  }
  const double base = unit == ParameterUnit::bytes ? std::exp2(std::floor(std::log2(amount))) / 2
                                                   : std::pow(10, std::floor(std::log10(amount)));
  return std::abs(std::remainder(amount, base)) < 1e-9 * base;
}

// The unit in which a range was typed.
std::pair<ParameterUnit, double> amount_of(const std::string& text) {
  if (!text.empty() && absl::ascii_isdigit(text.back())) {
    return {text.find('.') == std::string::npos ? ParameterUnit::entries : ParameterUnit::number,
            parse<double>(text)};
  }
  if (text.ends_with('B') || text.ends_with('b')) {
    return {ParameterUnit::bytes, static_cast<double>(parse<Bytes>(text).count)};
  }
  return {ParameterUnit::seconds, to_seconds(parse<Duration>(text))};
}

std::vector<Level> levels_in_range(const std::string& least_text, const std::string& most_text) {
  const auto [least_unit, least] = amount_of(least_text);
  const auto [most_unit, most] = amount_of(most_text);
  const ParameterUnit unit = std::max(least_unit, most_unit);
  if ((least_unit != most_unit && std::min(least_unit, most_unit) < ParameterUnit::entries) ||
      least < 0 || least >= most || most > 1e15) {
    throw InputError("a range takes two durations, sizes or numbers, the smaller first");
  }
  std::vector<Level> levels = levels_between(unit, least > 0 ? least : most / 1e4, most);
  for (const double end : {least, most}) {
    if (std::ranges::find(levels, end, &Level::amount) == levels.end()) {
      levels.push_back(level_of(unit, end));
    }
  }
  return levels;
}

}  // namespace

Level level_of(ParameterUnit unit, double amount) {
  std::string label;
  if (unit == ParameterUnit::seconds || unit == ParameterUnit::minutes) {
    label = spell(std::isinf(amount) ? kNever : from_seconds(amount));
  } else if (std::isinf(amount)) {
    label = "unlimited";
  } else {
    label = unit == ParameterUnit::bytes ? spell(Bytes{std::llround(amount)})
                                         : fmt::format("{:.15g}", amount);
  }
  return {label, amount, is_round_amount(unit, amount)};
}

std::vector<Level> levels_between(ParameterUnit unit, double least, double most) {
  std::vector<Level> levels;
  double step = step_from(unit, least);
  double amount = std::ceil(least / step - 1e-9) * step;
  while (amount <= most * (1 + 1e-12)) {
    levels.push_back(level_of(unit, amount));
    step = step_from(unit, amount);
    amount = (std::floor(amount / step + 1e-9) + 1) * step;
  }
  return levels;
}

Duration round_time_up_to(Duration most) {
  const std::vector<Level> levels =
      levels_between(ParameterUnit::seconds, 1, std::max(1.0, to_seconds(most)));
  return from_seconds(
      std::ranges::find(levels.rbegin(), levels.rend(), true, &Level::is_round)->amount);
}

std::size_t Parameter::level_at(double position) const {
  const auto nearest = std::ranges::min_element(
      levels, {}, [&](const Level& level) { return std::abs(level.position - position); });
  return static_cast<std::size_t>(nearest - levels.begin());
}

std::size_t Parameter::level_up_to(double amount) const {
  const auto above = std::ranges::upper_bound(levels, amount, {}, &Level::amount);
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(1, above - levels.begin()) - 1);
}

void Parameter::arrange(Level first) {
  const double amount = first.amount;
  if (std::ranges::find(levels, amount, &Level::amount) == levels.end()) {
    levels.push_back(std::move(first));
  }
  std::ranges::sort(levels, {}, &Level::amount);
  // Off, no limit and a start far outside the ladder each lie one doubling from their neighbour.
  for (std::size_t i = 1; i < levels.size(); ++i) {
    levels[i].position =
        levels[i - 1].position + std::log(std::min(2.0, levels[i].amount / levels[i - 1].amount));
  }
  start =
      static_cast<std::size_t>(std::ranges::find(levels, amount, &Level::amount) - levels.begin());
}

void apply_choice(Setting& scenario, const std::vector<Parameter>& parameters,
                  const Choice& choice) {
  for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
    for (const auto& [path, value] : parameters[parameter].levels[choice[parameter]].assignments) {
      set_path(scenario, path, value);
    }
  }
}

Parameter parameter_from_text(const std::string& text, const std::string& policy,
                              const Setting& resolved) {
  const SourceLocation location{"--vary " + quote(text)};
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals + 1 == text.size()) {
    throw InputError(location,
                     "expected PATH=A,B,C or PATH=LEAST..MOST, as in refresh_after=1m..1h");
  }
  Parameter parameter{text.substr(0, equals)};
  const std::string head = parameter.name.substr(0, parameter.name.find('.'));
  if (std::set<std::string>{"seed", "warmup", "duration", "replications", "precision", "replay",
                            "catalog", "sweep", "expect", "baseline"}
          .contains(head) &&
      !parameter.name.ends_with(".read_delay")) {
    throw InputError(location, head + " says how settings are measured, so it cannot be tuned");
  }
  const bool is_of_policy = head != "tables" && is_policy_option(head);
  const std::string path =
      is_of_policy ? fmt::format("policies.{}.{}", policy, parameter.name) : parameter.name;
  const std::string values = text.substr(equals + 1);
  const auto assign = [&](Level& level, Setting value) {
    value.location = location;
    level.assignments.emplace_back(path, std::move(value));
  };
  const Setting* present = resolved.find_path(path);
  const std::string label = present != nullptr ? yaml_line(*present) : "unset";

  if (const std::size_t dots = values.find(".."); dots != std::string::npos) {
    parameter.kind = Parameter::Kind::range;
    parameter.levels = at_location(location, "", [&] {
      return levels_in_range(values.substr(0, dots), values.substr(dots + 2));
    });
    for (Level& level : parameter.levels) {
      assign(level, Setting::of(level.label));
    }
    // The user's range holds, wherever the policy starts.
    auto first = std::ranges::find(parameter.levels, label, &Level::label);
    parameter.arrange(
        first != parameter.levels.end() ? *first : parameter.levels[parameter.levels.size() / 2]);
    return parameter;
  }
  const Setting list =
      parse_yaml(values.starts_with('[') ? values : "[" + values + "]", location.file, false);
  for (const Setting& value : list.children) {
    parameter.start = yaml_line(value) == label ? parameter.levels.size() : parameter.start;
    assign(parameter.levels.emplace_back(Level{yaml_line(value)}), value);
  }
  if (parameter.levels.empty()) {
    throw InputError(location, "the list of values is empty");
  }
  return parameter;
}

}  // namespace lakesim
