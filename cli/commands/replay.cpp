#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>

#include "cli/commands/commands.h"
#include "cli/common.h"
#include "cli/engine_flags.h"
#include "cli/log_flags.h"
#include "cli/simulate.h"
#include "experiment/running/key_runs.h"
#include "io/yaml.h"

namespace lakesim {
namespace {

constexpr std::string_view kUsualPolicies = R"(
no-cache: {enabled: false}
ttl-1m: {ttl: 1m}
ttl-15m: {ttl: 15m}
ttl-1h: {ttl: 1h}
lru-256MiB: {capacity: 256MiB}
per-tier: {capacity: 256MiB, ttl: 15m, tiers: {partitions: {ttl: 6h}, files: {ttl: 6h}}}
metastore-only: {ttl: 15m, tiers: {files: {enabled: false}}}
)";

constexpr const char* kUsualEvictions = "lru,fifo,arc,sieve,s3fifo,wtinylfu";
constexpr const char* kCurveCapacities = "0.1%,0.2%,0.5%,1%,2%,5%,10%,20%,50%";

// The values of a flag that takes a list, or else `otherwise`.
Setting axis_from(const Arguments& arguments, const std::string& flag,
                  const std::string& otherwise) {
  Setting axis = Setting::list();
  for (const std::string& list :
       arguments.has(flag) ? arguments.all(flag) : std::vector{otherwise}) {
    for (const auto value : absl::StrSplit(list, ',')) {
      if (value.size() > 1 && value[0] == '0' && absl::ascii_isdigit(value[1])) {
        throw InputError(SourceLocation{"--" + flag},
                         "commas separate values here; write thousands without them");
      }
      axis.children.push_back(Setting::of(std::string(absl::StripAsciiWhitespace(value))));
      axis.children.back().location.file = "--" + flag;
    }
  }
  axis.location.file = "--" + flag;
  return axis;
}

// The default policies depend on the kind of log, and `--set` may change how a log is read.
std::vector<LogFile> logs_after_set_flags(const Arguments& arguments, Setting scenario) {
  for (const std::string& assignment : arguments.all("set")) {
    if (assignment.starts_with("replay.")) {
      apply_assignment(scenario, assignment);
    }
  }
  return read_setting<std::vector<LogFile>>(*scenario.find("replay"));
}

// The policy without a cache keeps the engine's reader and way of planning. Each list that is given
// overrides the engine's settings.
void compare_with_no_cache(const Arguments& arguments, Setting& scenario, const Setting& current) {
  Setting& policies = scenario.put("policies", {});
  policies.put("no-cache", current).put("enabled", write_setting(false));
  policies.put(kCurrentPolicy, current);
  for (const std::string flag : {"eviction", "capacity", "ttl"}) {
    if (arguments.has(flag)) {
      scenario.put_path("sweep." + flag, axis_from(arguments, flag, ""));
    }
  }
}

ScenarioSource replay_scenario(const Arguments& arguments, Inputs& inputs) {
  ScenarioSource source = scenario_of_logs(arguments);
  Setting& scenario = source.setting;
  const bool of_keys = replays_keys(logs_after_set_flags(arguments, scenario), inputs);
  const bool has_lists =
      arguments.has("eviction") || arguments.has("capacity") || arguments.has("ttl");
  if (const std::optional<Setting> current = policy_from_engine_flags(arguments)) {
    if (of_keys) {
      throw InputError("--engine and --config are for query logs, and this is a key trace");
    }
    compare_with_no_cache(arguments, scenario, *current);
  } else if (has_lists || of_keys) {
    scenario.put("policies", {}).put("cache", {.location = {"--capacity"}});
    Setting& sweep = scenario.put("sweep", {});
    Setting evictions = axis_from(arguments, "eviction", has_lists ? "lru" : kUsualEvictions);
    // Without a limit, every eviction policy would be the same.
    const bool needs_limit = arguments.has("eviction") || !has_lists;
    const std::string limit = of_keys ? kCurveCapacities : "256MiB";
    // Miss-ratio curves get Belady's as their floor. Under a TTL it would not be one.
    if (of_keys && needs_limit && !arguments.has("capacity") && !arguments.has("ttl") &&
        std::ranges::count(evictions.children, "belady", &Setting::text) == 0) {
      evictions.children.push_back(Setting::of("belady"));
    }
    sweep.put("eviction", evictions);
    sweep.put("capacity", axis_from(arguments, "capacity", needs_limit ? limit : "unlimited"));
    sweep.put("ttl", axis_from(arguments, "ttl", "never"));
  } else {
    scenario.put("policies", parse_yaml(std::string(kUsualPolicies), "the usual policies", false));
  }
  apply_set_flags(arguments, scenario);
  return source;
}

}  // namespace

Command replay_command() {
  return {
      .name = "replay",
      .operands = "LOG...",
      .summary = "Compare policies on query logs or a key trace, with no scenario",
      .flags = with_simulation_flags(with_log_flags(
          {{"eviction", "A,B", "eviction policies; the three lists form a grid", true},
           {"capacity", "A,B",
            "capacities, such as 256MiB, 5000 (entries) or 10% (of a trace's keys)", true},
           {"ttl", "A,B", "TTLs, such as 1m,15m,never", true},
           engine_flag("replay under this engine's defaults, and with no cache"),
           config_flag()})),
      .examples = {"lakesim replay queries.csv",
                   "lakesim replay queries.csv writes.csv --ttl 1m,15m,1h,6h",
                   "lakesim replay queries.csv writes.csv --engine trino --config hive.properties",
                   "lakesim replay queries.csv --assume-writes overwrite_in_place=1/d",
                   "lakesim replay web.oracleGeneral.zst --eviction lru,sieve --capacity 1%,10%"},
      .run = [](const Arguments& arguments, const Registries& registries) {
        return simulate_and_report(arguments, registries, [&](Inputs& inputs) {
          return replay_scenario(arguments, inputs);
        });
      }};
}

}  // namespace lakesim
