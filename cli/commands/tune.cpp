#include "analysis/tune/tune.h"

#include <absl/strings/str_split.h>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "cli/console.h"
#include "cli/engine_flags.h"
#include "experiment/engines/engine_config.h"
#include "io/result_folder.h"
#include "report/tune/tuning_report.h"

namespace lakesim {
namespace {

TuneRequest tune_request_from(const Arguments& arguments) {
  if (arguments.has("minimize") == arguments.has("maximize")) {
    throw InputError(
        "give one of --minimize and --maximize, as in --minimize metastore_calls_per_s");
  }
  TuneRequest request{.policy = arguments.get<std::string>("policy"),
                      .engine = arguments.get<std::string>("engine"),
                      .vary = arguments.all("vary"),
                      .per_group = arguments.has("per-group"),
                      .threads = jobs_from(arguments)};
  request.goal.maximizes = arguments.has("maximize");
  const std::string flag = request.goal.maximizes ? "maximize" : "minimize";
  request.goal.objective =
      at_location({"--" + flag}, "", [&] { return Target::parse(arguments.all(flag).back()); });
  for (const std::string& text : arguments.all("require")) {
    request.goal.bounds.push_back(
        at_location({"--require"}, "", [&] { return Bound::parse(text); }));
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

Status tune_and_report(const Arguments& arguments, const Registries& registries) {
  Console& console = *arguments.console;
  const bool quiet = arguments.has("quiet");
  TuneRequest request = tune_request_from(arguments);
  ScenarioSource source = load_scenario(arguments.operands.front());
  if (arguments.has("config")) {
    start_from_config(arguments, source.setting, request);
  }
  apply_set_flags(arguments, source.setting);
  // A folder of its own by default, so as not to replace the results of a run.
  ResultFolder folder(output_from(arguments, source.name + "-tuned"), tuning_file_names());
  Inputs inputs(registries, console.progress());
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
    console.print("\n{}: {}\n",
                  tuning.succeeded ? "best.yaml, the frontier and the CSV files"
                                   : "The frontier and the CSV files",
                  printable(folder.target().string()));
  }
  return tuning.succeeded ? Status::success : Status::check_failed;
}

}  // namespace

Command tune_command() {
  return {
      .name = "tune",
      .operands = "SCENARIO",
      .summary = "Find the best settings of a policy under bounds, in your engine's own syntax",
      .flags = with_common_flags(
          {{"policy", "NAME", "the policy to start from (default: the only one)"},
           {"minimize", "METRIC", "a column of summary.csv, or NAME:METRIC for a group or stream"},
           {"maximize", "METRIC", "the same, to be made large"},
           {"require", "BOUND", "such as 'acceptable_rate>=0.99' or 'facts:data_age_p99_s<=1h'",
            true},
           engine_flag("search only this engine's settings"),
           config_flag(),
           {"only", "A,B",
            "search only these: ttl, capacity, TIER, TIER.ttl, TIER.capacity or none", true},
           {"vary", "PATH=VALUES", "also search a path, over A,B,C or LEAST..MOST", true},
           {"per-group", "", "give each table group its own TTLs"}}),
      .examples = {"lakesim tune short-read --policy files-6h --minimize list_calls_per_s",
                   "lakesim tune mine.yaml --minimize metastore_calls_per_s --require "
                   "'acceptable_rate>=0.99'",
                   "lakesim tune mine.yaml --config hive.properties --minimize planning_mean_s"},
      .run = tune_and_report};
}

}  // namespace lakesim
