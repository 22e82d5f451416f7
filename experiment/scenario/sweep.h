// Changing a scenario by dotted paths: once, as `--set` does, or over a grid.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/config/setting.h"
#include "experiment/scenario/scenario.h"

namespace lakesim {

// Whether the path starts with a key of a policy, such as `ttl`, and not of the scenario.
bool changes_every_policy(std::string_view path);

// A path that starts with a policy's key, or with `policies.*`, changes every policy. One through
// a policy, stream or group that is not there is taken for a slip. Throws InputError.
void set_path(Setting& scenario, std::string_view path, const Setting& value);

// `path=value`, where a value in brackets, braces or quotes is YAML. It replaces any sweep of that
// path. Throws InputError.
void apply_assignment(Setting& scenario, const std::string& assignment);

struct Sweep {
  struct Point {
    std::vector<std::string> labels;  // Its value on each axis, as typed.
    Scenario scenario;
  };

  // Reads every point, so that a mistake in any shows before the first is run. Throws InputError.
  explicit Sweep(const Setting& source);

  std::vector<std::string> axes;
  std::vector<Point> points;  // The last axis varies fastest. One, if nothing is swept.
};

// The scenario with its defaults and presets spelt out, as far as that leaves its sweep the same.
Setting resolved_scenario(const Setting& source);

}  // namespace lakesim
