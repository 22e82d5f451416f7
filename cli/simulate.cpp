#include "cli/simulate.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "analysis/predict/predict.h"
#include "base/text.h"
#include "cli/common.h"
#include "cli/execution.h"
#include "cli/query_log_flags.h"
#include "experiment/experiment.h"
#include "io/result_folder.h"
#include "report/run/output.h"
#include "report/run/terminal.h"
#include "report/text/progress_bar.h"

namespace lakesim {

std::vector<Flag> with_simulation_flags(std::vector<Flag> own) {
  own.push_back(resume_flag());
  return with_common_flags(with_query_log_flags(std::move(own)));
}

Status simulate_and_report(const Arguments& arguments, const Registries& registries,
                           const std::function<ScenarioSource(Inputs&)>& describe) {
  const bool quiet = arguments.has("quiet");
  ExperimentOptions options{.threads = jobs_from(arguments)};
  options.annotate = [&](Results& results, std::span<const Model> models) {
    add_predictions(results, models, options.threads);
  };
  std::optional<ProgressBar> bar(std::in_place, quiet);
  Inputs inputs(registries, bar->progress());
  const ScenarioSource source = describe(inputs);
  ResultFolder folder(output_from(arguments, source.name), result_file_names());
  QueryLogExport query_log(arguments, source, inputs);
  options.watcher = query_log.watcher();
  Execution execution(arguments, source.setting, inputs, folder.target());
  options.executor = &execution.executor();
  Results results = run_experiment(source, inputs, options);
  bar.reset();

  // The table comes first: it is ready, and plots take a moment.
  if (!quiet) {
    fmt::print("{}", terminal_report(results));
    std::fflush(stdout);
  }
  // What is stored names its inputs from the folder, so that it can be moved and committed.
  results.scenario = stored_in(folder.target(), std::move(results.scenario));
  for (LogAccount& account : results.accounts) {
    account.file = path_from(folder.target(), account.file);
  }
  std::vector<std::string> warnings = results.warnings;
  write_results(results, folder.draft(), !arguments.has("no-plots"), warnings);
  print_warnings(folder.publish());
  const std::string query_log_line = query_log.publish();
  execution.finish();
  print_warnings(warnings);
  if (!quiet) {
    fmt::print("\nReport, CSV files and the resolved scenario: {}\n{}",
               printable((folder.target() / "report.html").string()), query_log_line);
  }
  for (const Verdict& verdict : results.verdicts) {
    if (quiet && !verdict.met) {
      fmt::print("FAILED {}\n", verdict.text);
    }
  }
  return std::ranges::all_of(results.verdicts, &Verdict::met) ? Status::success
                                                              : Status::check_failed;
}

}  // namespace lakesim
