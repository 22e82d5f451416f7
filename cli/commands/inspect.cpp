#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "cli/console.h"
#include "cli/log_flags.h"
#include "io/result_folder.h"
#include "report/inspect/fit_report.h"
#include "report/inspect/inspection.h"
#include "report/inspect/inspection_csv.h"
#include "report/inspect/key_inspection.h"
#include "workloads/key_traces/key_trace.h"
#include "workloads/open_log.h"

namespace lakesim {
namespace {

void publish_key_inspection(const std::string& name, const KeyProfile& profile,
                            ResultFolder& folder, const Arguments& arguments) {
  Console& console = *arguments.console;
  const InspectionPage page = key_inspection_page(name, profile);
  std::vector<std::string> warnings = profile.facts.caveats;
  page.write(folder.draft(), !arguments.has("no-plots"), warnings);
  write_inspection_csv(profile, folder.draft());
  console.publish(folder);
  if (!arguments.has("quiet")) {
    console.print("{}\nReport, plots and CSV files: {}\n", page.text(),
                  printable((folder.target() / "report.html").string()));
  }
  console.warn(warnings);
}

Status inspect_logs(const Arguments& arguments, const Registries& registries) {
  Console& console = *arguments.console;
  const auto fit_path = arguments.get<std::string>("fit");
  const FitOptions options{arguments.get<double>("scale", Limits::between(1e-3, 1e4)).value_or(1),
                           jobs_from(arguments)};
  if (fit_path) {
    require_replaceable(*fit_path, is_untouched_fit);
  } else if (arguments.has("scale")) {
    throw InputError("--scale goes with --fit");
  }
  ScenarioSource source = scenario_of_logs(arguments);
  source.setting.put_path("policies.any.ttl", Setting::of("never"));
  apply_set_flags(arguments, source.setting);
  const Scenario scenario = read_scenario(source.setting);
  ResultFolder folder(output_from(arguments, source.name + "-inspect"), inspection_file_names());

  Inputs inputs(registries, console.progress(), jobs_from(arguments));
  if (OpenLog& log = inputs.opened(scenario.replay).front(); is_key_trace(log)) {
    if (fit_path || scenario.replay.size() > 1 || scenario.catalog || !scenario.writes.empty()) {
      throw InputError(SourceLocation{log.input.location().file},
                       "is a key trace, which has no tables; inspect it alone, without --fit, "
                       "--catalog or --assume-writes");
    }
    const KeyProfile profile = profile_key_trace(*open_key_trace(log), inputs.progress());
    publish_key_inspection(source.name, profile, folder, arguments);
    return Status::success;
  }
  const Trace& trace = *inputs.trace_of(scenario);
  const Workload workload(inputs.catalog_of(scenario), scenario.queries, scenario.writes, &trace,
                          scenario.replay, false, scenario.streams);
  Inspection inspection{
      .name = source.name,
      .facts = &trace.facts(),
      .catalog = &workload.catalog(),
      .profile = profile_workload(workload, workload.log_span().length(), inputs.progress()),
      .warnings = trace.facts().caveats};
  if (const LoggedPeriod& period = trace.facts().period; !period.covered) {
    inspection.warnings.push_back(period.reason);
  }
  if (fit_path) {
    inspection.fit = fit_scenario(source, workload, inspection.profile, inputs, options);
    std::ranges::move(fit_warnings(*inspection.fit), std::back_inserter(inspection.warnings));
    write_file(*fit_path, fit_document(inspection, options.scale));
  }

  if (trace.facts().objects) {
    inspection.hazards = write_hazards(*trace.facts().objects, folder.draft());
  }
  std::vector<std::string> warnings = inspection.warnings;
  write_inspection(inspection, folder.draft(), !arguments.has("no-plots"), warnings);
  write_inspection_csv(inspection, folder.draft());
  console.publish(folder);
  if (!arguments.has("quiet")) {
    console.print("{}\nReport, plots and CSV files: {}\n", inspection_text(inspection),
                  printable((folder.target() / "report.html").string()));
    if (fit_path) {
      console.print("Fitted scenario: {0}. Next: lakesim run {0}\n", printable(*fit_path));
    }
  }
  console.warn(warnings);
  return Status::success;
}

}  // namespace

Command inspect_command() {
  return {.name = "inspect",
          .operands = "LOG...",
          .summary = "Describe query logs or a key trace, and fit a scenario to logs",
          .flags = with_common_flags(with_log_flags(
              {{"fit", "FILE", "write a scenario whose load and staleness are like the logs'"},
               {"scale", "N", "with --fit: the scenario has N times the queries"}})),
          .examples = {"lakesim inspect query_log.jsonl",
                       "lakesim inspect queries.csv writes.csv --fit tenfold.yaml --scale 10"},
          .run = inspect_logs};
}

}  // namespace lakesim
