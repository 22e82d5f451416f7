#include "experiment/scenario/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "experiment/engines/presets.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

constexpr std::size_t kMostCells = 20'000;

bool is_scenario_option(std::string_view name) {
  static const Shape kShape = Codec<Scenario>::shape();
  return std::ranges::find(kShape.parts, name, &Shape::name) != kShape.parts.end();
}

void require_known_item(const Setting& scenario, std::string_view path,
                        const SourceLocation& location) {
  constexpr std::array<std::string_view, 4> kNamed{"policies", "queries", "writes", "tables"};
  const std::string_view head = path.substr(0, path.find('.'));
  const Setting* section = scenario.find(head);
  if (section == nullptr || section->children.empty() || std::ranges::count(kNamed, head) == 0 ||
      std::ranges::count(path, '.') < 2) {
    return;
  }
  const std::string_view rest = path.substr(head.size() + 1);
  std::vector<std::string> names;
  for (const Setting& item : section->children) {
    if (rest == item.name || rest.starts_with(item.name + ".")) {
      return;
    }
    names.push_back(item.name);
  }
  throw InputError(
      location,
      fmt::format("{}: {}", head, unknown_name("name", rest.substr(0, rest.find('.')), names)));
}

// The axes of a scenario's sweep, each a list.
std::vector<Setting> axes_of(const Setting& source) {
  const Setting* sweep = source.find("sweep");
  if (sweep == nullptr) {
    return {};
  }
  at_location(sweep->location, "sweep", [&] { require_map(*sweep); });
  const Setting* policies = source.find("policies");
  std::size_t cells = policies != nullptr ? std::max<std::size_t>(1, policies->children.size()) : 1;
  for (const Setting& axis : sweep->children) {
    if (axis.kind != Setting::Kind::list || axis.children.empty()) {
      throw InputError(axis.location, fmt::format("sweep: {} needs a list of values, as in "
                                                  "`queries.q.read_delay: [2s, 2m]`",
                                                  quote(axis.name)));
    }
    if (axis.name.starts_with("sweep") || axis.name.starts_with("expect")) {
      throw InputError(axis.location, fmt::format("sweep: {} cannot be swept", quote(axis.name)));
    }
    cells *= axis.children.size();
    if (cells > kMostCells) {
      throw InputError(axis.location, "sweep: points x policies is more than the limit of " +
                                          with_commas(kMostCells));
    }
  }
  return sweep->children;
}

// An engine's settings file goes by its name, unless another on the axis has the same name.
std::string label_of_value(const Setting& axis, const Setting& value) {
  const auto file_of = [](const Setting& config) {
    return config.find("from") != nullptr ? config.find("from")->text : "";
  };
  if (axis.name.ends_with("config") && !file_of(value).empty() &&
      std::ranges::count(axis.children, file_of(value), file_of) == 1) {
    return file_of(value);
  }
  return value.kind == Setting::Kind::text ? value.text : yaml_line(value);
}

// Calls `visit` with the labels and the scenario of each point.
template <class Visit>
void for_each_point(const Setting& source, Visit visit) {
  const std::vector<Setting> axes = axes_of(source);
  std::vector<Setting> labelled = axes;
  std::ranges::for_each(labelled, shorten_swept_paths);
  Setting unswept = source;
  unswept.erase("sweep");
  std::vector<std::size_t> positions(axes.size());
  for (bool more = true; more;) {
    Setting point = unswept;
    std::vector<std::string> labels;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      const Setting& label = labelled[axis].children[positions[axis]];
      labels.push_back(label_of_value(labelled[axis], label));
      set_path(point, axes[axis].name, axes[axis].children[positions[axis]]);
    }
    visit(std::move(labels), point);
    more = false;
    for (std::size_t axis = axes.size(); axis-- > 0 && !more;) {
      positions[axis] = (positions[axis] + 1) % axes[axis].children.size();
      more = positions[axis] != 0;
    }
  }
}

std::vector<Setting> spelt_out_points(const Setting& source) {
  std::vector<Setting> points;
  for_each_point(source, [&](const auto& /*labels*/, const Setting& point) {
    points.push_back(write_setting(read_scenario(point)));
  });
  return points;
}

// The scenario with one axis alone swept, and the others at their first values.
Setting along_one_axis(Setting source, std::size_t kept) {
  std::vector<Setting>& axes = source.find("sweep")->children;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    axes[axis].children.resize(axis == kept ? axes[axis].children.size() : 1);
  }
  return source;
}

bool sweeps_alike(const Setting& first, const Setting& second) {
  try {
    for (std::size_t axis = 0; axis < first.find("sweep")->children.size(); ++axis) {
      if (!std::ranges::equal(spelt_out_points(along_one_axis(first, axis)),
                              spelt_out_points(along_one_axis(second, axis)),
                              [](const Setting& a, const Setting& b) { return a.same_as(b); })) {
        return false;
      }
    }
    return true;
  } catch (const InputError&) {  // A path of the sweep does not fit the form that was spelt out.
    return false;
  }
}

}  // namespace

bool changes_every_policy(std::string_view path) {
  const std::string_view head = path.substr(0, path.find('.'));
  return !is_scenario_option(head) && is_policy_option(head);
}

void set_path(Setting& scenario, std::string_view path, const Setting& value) {
  constexpr std::string_view kEveryPolicy = "policies.*.";
  const std::string_view head = path.substr(0, path.find('.'));
  const bool is_policy_key = changes_every_policy(path);
  Setting* policies = scenario.find("policies");
  if (policies != nullptr && (is_policy_key || path.starts_with(kEveryPolicy))) {
    for (Setting& policy : policies->children) {
      policy.put_path(path.substr(is_policy_key ? 0 : kEveryPolicy.size()), value);
    }
    return;
  }
  require_known_item(scenario, path, value.location);
  // One log may be typed without a list, and without its key.
  if (Setting* replay = scenario.find("replay"); replay != nullptr && path.starts_with("replay.")) {
    const Setting logs = *replay;
    replay->kind = Setting::Kind::list;
    replay->children = logs.kind == Setting::Kind::list ? logs.children : std::vector{logs};
    const std::string_view rest = path.substr(head.size() + 1);
    const bool is_numbered = rest.find_first_of("0123456789") == 0;
    for (Setting& log : replay->children) {
      if (log.kind == Setting::Kind::text) {
        log.put("file", log);
      }
      if (!is_numbered) {
        log.put_path(rest, value);
      }
    }
    if (!is_numbered) {
      return;
    }
  }
  scenario.put_path(path, value);
}

void apply_assignment(Setting& scenario, const std::string& assignment) {
  const SourceLocation location{"--set " + quote(assignment)};
  const auto equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw InputError(location, "expected path=value, as in policies.lru.ttl=5m");
  }
  const std::string path = assignment.substr(0, equals);
  const std::string text = assignment.substr(equals + 1);
  Setting value =
      text.find_first_of("{[\"'") == 0 ? parse_yaml(text, location.file, false) : Setting::of(text);
  value.location = location;
  if (path.starts_with("sweep.")) {
    if (scenario.find("sweep") == nullptr) {
      scenario.put("sweep", {});
    }
    scenario.find("sweep")->put(path.substr(path.find('.') + 1), value);
    return;
  }
  set_path(scenario, path, value);
  if (Setting* sweep = scenario.find("sweep")) {
    sweep->erase(path);
  }
}

Sweep::Sweep(const Setting& source) {
  for (const Setting& axis : axes_of(source)) {
    axes.push_back(axis.name);
  }
  for_each_point(source, [&](std::vector<std::string> labels, const Setting& point) {
    points.push_back({std::move(labels), read_scenario(point)});
    if (points.back().scenario.policy_names() != points.front().scenario.policy_names()) {
      throw InputError(source.find("sweep")->location,
                       "sweep: every point must have the same policies");
    }
  });
}

Setting resolved_scenario(const Setting& source) {
  const std::vector<Setting> axes = axes_of(source);
  if (axes.empty()) {
    return write_setting(read_scenario(source));
  }
  Setting resolved = spelt_out_points(along_one_axis(source, axes.size())).front();
  resolved.put("sweep", *source.find("sweep"));
  // Keys that are spelt out would hide a swept preset, or a swept key that a preset yields to.
  for (const Setting& axis : axes) {
    if (sweeps_alike(source, resolved)) {
      return resolved;
    }
    const std::string head = axis.name.substr(0, axis.name.find('.'));
    const std::string section = is_scenario_option(head) ? head : "policies";
    if (const Setting* typed = source.find(section)) {
      resolved.put(section, *typed);
    } else {
      resolved.erase(section);
    }
  }
  return sweeps_alike(source, resolved) ? resolved : source;
}

}  // namespace lakesim
