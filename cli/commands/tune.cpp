#include "analysis/tune/tune.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "cli/console.h"
#include "cli/engine_flags.h"
#include "cli/log_flags.h"
#include "experiment/engines/engine_config.h"
#include "io/cells.h"
#include "io/result_folder.h"
#include "io/yaml.h"
#include "report/tune/tuning_report.h"

namespace lakesim {
namespace {

// With --require alone, the objective stays that of the default goal.
Goal goal_from(const Arguments& arguments) {
  if (arguments.has("minimize") && arguments.has("maximize")) {
    throw InputError("give only one of --minimize and --maximize");
  }
  Goal goal = default_goal();
  for (const std::string flag : {"minimize", "maximize"}) {
    if (arguments.has(flag)) {
      goal = {
          at_location({"--" + flag}, "", [&] { return Target::parse(arguments.all(flag).back()); }),
          flag == "maximize"};
    }
  }
  for (const std::string& text : arguments.all("require")) {
    goal.bounds.push_back(at_location({"--require"}, "", [&] { return Bound::parse(text); }));
    goal.is_default = false;
  }
  return goal;
}

// A rate with no action is for every kind of change that has one by default.
void read_background(const std::string& text, TuneRequest& request) {
  const std::size_t equals = text.find('=');
  const std::string rate_text(
      without_blanks(text.substr(equals == std::string::npos ? 0 : equals + 1)));
  const Rate rate = rate_text == "0" ? Rate() : parse<Rate>(rate_text);
  if (equals != std::string::npos) {
    request.background[read_setting<Action>(
        Setting::of(std::string(without_blanks(text.substr(0, equals)))))] = rate;
    return;
  }
  for (const Action action : all_of<Action>()) {
    if (BackgroundRates::usual()[action].per_second > 0) {
      request.background[action] = rate;
    }
  }
}

// One operand is a scenario if it is named like one or has policies, and is otherwise a log.
bool names_logs(const Arguments& arguments) {
  constexpr std::uintmax_t kLargestUnnamedScenario = 1 << 20;
  const std::filesystem::path path = arguments.operands.front();
  const std::string ending = absl::AsciiStrToLower(path.extension().string());
  std::error_code error;
  if (arguments.operands.size() > 1 || std::filesystem::is_directory(path, error)) {
    const auto built_ins = built_in_scenarios();
    return arguments.operands.size() > 1 ||
           std::ranges::count(built_ins, path.string(), &BuiltInScenario::name) == 0;
  }
  if (ending == ".yaml" || ending == ".yml") {
    return false;
  }
  if (path != "-" && !std::filesystem::exists(path, error)) {
    return path.string().find_first_of("./*") != std::string::npos;
  }
  if (!std::filesystem::is_regular_file(path, error)) {
    // A pipe can be read only once, so the flags decide.
    return uses_log_flags(arguments) || !(arguments.has("minimize") || arguments.has("maximize"));
  }
  try {
    return std::filesystem::file_size(path) > kLargestUnnamedScenario ||
           read_yaml(path).find("policies") == nullptr;
  } catch (const InputError&) {
    return true;
  }
}

TuneRequest tune_request_from(const Arguments& arguments) {
  TuneRequest request{.policy = arguments.get<std::string>("policy"),
                      .goal = goal_from(arguments),
                      .engine = arguments.get<std::string>("engine"),
                      .vary = arguments.all("vary"),
                      .per_group = arguments.has("per-group"),
                      .is_of_logs = names_logs(arguments),
                      .fresh_within = arguments.get<Duration>("fresh-within"),
                      .longest_ttl = arguments.get<Duration>("max-ttl", Limits::positive()),
                      .threads = jobs_from(arguments)};
  for (const std::string& text : arguments.all("background")) {
    at_location({"--background"}, "", [&] { read_background(text, request); });
  }
  for (const std::string& list : arguments.all("only")) {
    for (const auto word : absl::StrSplit(list, absl::ByAnyChar(", "), absl::SkipEmpty())) {
      request.only.emplace_back(word);
    }
  }
  return request;
}

// --config replaces the policy that --policy names, or the scenario's only one. Otherwise it adds
// a policy of its own.
void start_from_config(const Arguments& arguments, Setting& scenario, TuneRequest& request) {
  Setting* policies = scenario.find("policies");
  if (policies == nullptr) {
    policies = &scenario.put("policies", Setting::map());
  }
  if (!request.policy) {
    request.policy = policies->children.size() == 1 ? policies->children.front().name
                                                    : std::string(kCurrentPolicy);
  }
  const Setting* replaced = policies->find(*request.policy);
  const Setting& start = policies->put(
      *request.policy, *policy_from_engine_flags(
                           arguments, replaced != nullptr ? engine_of_preset(*replaced) : nullptr));
  request.engine = start.find("preset")->text;
}

// From logs, the start is the configuration, else the engine's defaults, else no cache.
ScenarioSource scenario_to_tune(const Arguments& arguments, TuneRequest& request) {
  if (!request.is_of_logs) {
    if (uses_log_flags(arguments)) {
      throw InputError(
          "the flags for reading logs do not go with a scenario; set its `replay` options instead");
    }
    ScenarioSource source = load_scenario(arguments.operands.front());
    if (arguments.has("config")) {
      start_from_config(arguments, source.setting, request);
    }
    return source;
  }
  ScenarioSource source = scenario_of_logs(arguments);
  Setting current = Setting::map();
  if (const std::optional<Setting> of_engine = policy_from_engine_flags(arguments)) {
    current = *of_engine;
    request.engine = current.find("preset")->text;
  } else {
    current.put("enabled", write_setting(false));
  }
  source.setting.put("policies", Setting::map()).put(kCurrentPolicy, current);
  return source;
}

Status tune_and_report(const Arguments& arguments, const Registries& registries) {
  Console& console = *arguments.console;
  const bool quiet = arguments.has("quiet");
  TuneRequest request = tune_request_from(arguments);
  ScenarioSource source = scenario_to_tune(arguments, request);
  apply_set_flags(arguments, source.setting);
  // A folder of its own by default, so as not to replace the results of a run.
  ResultFolder folder(output_from(arguments, source.name + "-tuned"), tuning_file_names());
  Inputs inputs(registries, console.progress(), request.threads);
  Tuning tuning = tune(source, request, inputs);
  tuning.scenario = stored_in(folder.target(), tuning.scenario);

  if (!quiet || !tuning.succeeded) {
    console.print("{}", tuning_text(tuning));
  }
  std::vector<std::string> warnings = tuning.warnings;
  write_tuning(tuning, folder.draft(), !arguments.has("no-plots"), warnings);
  console.publish(folder);
  console.warn(warnings);
  if (!quiet) {
    console.print("{}Read {}{}\n", tuning.goal.is_default && tuning.succeeded ? "" : "\n",
                  printable((folder.target() / "report.html").string()),
                  tuning.succeeded ? "; the settings are in settings.txt beside it." : "");
  }
  return tuning.succeeded ? Status::success : Status::check_failed;
}

}  // namespace

Command tune_command() {
  return {
      .name = "tune",
      .operands = "LOG...",
      .summary =
          "Find safe cache settings for your logs or a scenario, in your engine's own syntax",
      .flags = with_common_flags(with_log_flags(
          {engine_flag("search only this engine's settings"),
           config_flag(),
           {"fresh-within", "DURATION", "how old an answer may be (default for logs: 15m)"},
           {"max-ttl", "DURATION", "the longest TTL to allow (default for logs: 1d)"},
           {"background", "ACTION=RATE",
            "how often each table changes beyond what the logs show (default 1/365d)", true},
           {"minimize", "METRIC",
            "your own goal: a column of summary.csv, or NAME:METRIC for a group or stream"},
           {"maximize", "METRIC", "the same, to be made large"},
           {"require", "BOUND", "such as 'acceptable_rate>=0.99' or 'facts:data_age_p99_s<=1h'",
            true},
           {"policy", "NAME", "with a scenario in place of logs: the policy to start from"},
           {"only", "A,B",
            "search only these: ttl, capacity, TIER, TIER.ttl, TIER.capacity or none", true},
           {"vary", "PATH=VALUES", "also search a path, over A,B,C or LEAST..MOST", true},
           {"per-group", "", "give each table group its own TTLs"}})),
      .examples = {"lakesim tune queries.jsonl writes.tsv --engine trino --config hive.properties",
                   "lakesim tune events.csv --catalog catalog.csv --fresh-within 1h",
                   "lakesim tune short-read --policy files-6h --minimize list_calls_per_s",
                   "lakesim tune mine.yaml --minimize metastore_calls_per_s --require "
                   "'acceptable_rate>=0.99'"},
      .run = tune_and_report};
}

}  // namespace lakesim
