#include "cli/simulate.h"

#include <algorithm>
#include <utility>

#include "analysis/predict/predict.h"
#include "base/text.h"
#include "cli/common.h"
#include "cli/console.h"
#include "cli/execution.h"
#include "cli/query_log_flags.h"
#include "experiment/experiment.h"
#include "io/result_folder.h"
#include "report/run/output.h"
#include "report/run/terminal.h"

namespace lakesim {

std::vector<Flag> with_simulation_flags(std::vector<Flag> own) {
  own.push_back(resume_flag());
  return with_common_flags(with_query_log_flags(std::move(own)));
}

Status simulate_and_report(const Arguments& arguments, const Registries& registries,
                           const std::function<ScenarioSource(Inputs&)>& describe) {
  Console& console = *arguments.console;
  const bool quiet = arguments.has("quiet");
  ExperimentOptions options{.threads = jobs_from(arguments)};
  options.annotate = [&](Results& results, std::span<const Model> models) {
    add_predictions(results, models, options.threads);
  };
  Inputs inputs(registries, console.progress(), options.threads);
  const ScenarioSource source = describe(inputs);
  ResultFolder folder(output_from(arguments, source.name), result_file_names());
  QueryLogExport query_log(arguments, source, inputs);
  options.watcher = query_log.watcher();
  Execution execution(arguments, source.setting, inputs, folder.target());
  options.executor = &execution.executor();
  Results results = run_experiment(source, inputs, options);

  // The table comes first: it is ready, and plots take a moment.
  if (!quiet) {
    console.print("{}", terminal_report(results));
  }
  // What is stored names its inputs from the folder, so that it can be moved and committed.
  results.scenario = stored_in(folder.target(), std::move(results.scenario));
  for (LogAccount& account : results.accounts) {
    account.file = path_from(folder.target(), account.file);
  }
  std::vector<std::string> warnings = results.warnings;
  write_results(results, folder.draft(), !arguments.has("no-plots"), warnings);
  console.publish(folder);
  const std::string query_log_line = query_log.publish();
  execution.finish();
  console.warn(warnings);
  if (!quiet) {
    console.print("\nReport, CSV files and the resolved scenario: {}\n{}",
                  printable((folder.target() / "report.html").string()), query_log_line);
  }
  Json expectations = Json::array();
  for (const Verdict& verdict : results.verdicts) {
    expectations.push_back({{"met", verdict.met}, {"text", verdict.text}});
    if (quiet && !verdict.met) {
      console.print("FAILED {}\n", verdict.text);
    }
  }
  console.add({{"expectations", expectations}});
  return std::ranges::all_of(results.verdicts, &Verdict::met) ? Status::success
                                                              : Status::check_failed;
}

}  // namespace lakesim
