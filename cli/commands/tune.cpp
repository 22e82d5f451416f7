#include "analysis/tune/tune.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "experiment/engines/engine.h"
#include "io/result_folder.h"
#include "report/text/progress_bar.h"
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

Status tune_and_report(const Arguments& arguments, const Registries& registries) {
  const bool quiet = arguments.has("quiet");
  const TuneRequest request = tune_request_from(arguments);
  const ScenarioSource source = scenario_from(arguments);
  // A folder of its own by default, so as not to replace the results of a run.
  ResultFolder folder(output_from(arguments, source.name + "-tuned"), tuning_file_names());
  std::optional<ProgressBar> bar(std::in_place, quiet);
  Inputs inputs(registries, bar->progress());
  Tuning tuning = tune(source, request, inputs);
  tuning.scenario = stored_in(folder.target(), tuning.scenario);
  bar.reset();

  if (!quiet || !tuning.succeeded) {
    fmt::print("{}", tuning_text(tuning));
    std::fflush(stdout);
  }
  std::vector<std::string> warnings = tuning.warnings;
  write_tuning(tuning, folder.draft(), !arguments.has("no-plots"), warnings);
  print_warnings(folder.publish());
  print_warnings(warnings);
  if (!quiet) {
    fmt::print("\n{}: {}\n",
               tuning.succeeded ? "best.yaml, the frontier and the CSV files"
                                : "The frontier and the CSV files",
               printable(folder.target().string()));
  }
  return tuning.succeeded ? Status::success : Status::check_failed;
}

}  // namespace

Command tune_command() {
  return {.name = "tune",
          .operands = "SCENARIO",
          .summary = "Find the best settings of a policy under bounds, in your engine's own syntax",
          .flags = with_common_flags(
              {{"policy", "NAME", "the policy to start from (default: the only one)"},
               {"minimize", "METRIC", "a column of summary.csv, or GROUP:METRIC for a table group"},
               {"maximize", "METRIC", "the same, to be made large"},
               {"require", "BOUND", "such as 'acceptable_rate>=0.99' or 'facts:data_age_p99_s<=1h'",
                true},
               {"engine", "NAME",
                fmt::format("{}: search only its settings", fmt::join(engine_names(), ", "))},
               {"only", "A,B",
                "search only these: ttl, capacity, TIER, TIER.ttl, TIER.capacity or none", true},
               {"vary", "PATH=VALUES", "also search a path, over A,B,C or LEAST..MOST", true},
               {"per-group", "", "give each table group its own TTLs"}}),
          .examples = {"lakesim tune short-read --policy files-6h --minimize list_calls_per_s",
                       "lakesim tune mine.yaml --minimize metastore_calls_per_s --require "
                       "'acceptable_rate>=0.99'",
                       "lakesim tune mine.yaml --engine trino --minimize planning_mean_s"},
          .run = tune_and_report};
}

}  // namespace lakesim
