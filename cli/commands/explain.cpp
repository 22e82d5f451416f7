// lakesim explain: the timeline of one wrong query.
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "cli/console.h"
#include "experiment/experiment.h"
#include "report/explain/explanation.h"

namespace lakesim {
namespace {

Status run_explain(const Arguments& arguments, const Registries& registries) {
  Console& console = *arguments.console;
  const WantedIncident wanted{arguments.get<std::string>("policy"),
                              arguments.get<Outcome>("outcome"), arguments.get<Cause>("cause")};
  if (wanted.outcome == Outcome::correct) {
    throw InputError("--outcome: only short, mixed, failed and stale queries are kept");
  }
  ScenarioSource source = scenario_from(arguments);
  if (wanted.policy) {
    keep_only_policy(source.setting, *wanted.policy);
  }
  Inputs inputs(registries, console.progress(), jobs_from(arguments));
  const Results results = run_experiment(source, inputs, {.threads = jobs_from(arguments)});
  console.print("{}", explanation_text(results, wanted));
  console.add(explanation_json(results, wanted));
  return Status::success;
}

}  // namespace

Command explain_command() {
  std::vector<Flag> flags = with_common_flags(
      {{"policy", "NAME", "under this policy (default: where the outcome is commonest)"},
       {"outcome", "OUTCOME", "short, mixed, failed or stale (default: the first of these seen)"},
       {"cause", "CAUSE", "such as stale_length, mixed_versions or resumed_get"}});
  // It writes no folder.
  std::erase_if(flags, [](const Flag& flag) {
    return flag.name.starts_with("output") || flag.name == "no-plots";
  });
  return {.name = "explain",
          .operands = "SCENARIO",
          .summary = "Tell the timeline of one wrong query, and what would have prevented it",
          .flags = flags,
          .examples = {"lakesim explain glue-job",
                       "lakesim explain race-remedies --policy etag-check --outcome failed"},
          .run = run_explain};
}

}  // namespace lakesim
