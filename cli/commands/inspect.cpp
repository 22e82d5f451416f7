#include <fmt/format.h>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "cli/console.h"
#include "cli/log_flags.h"
#include "io/result_folder.h"
#include "io/yaml.h"
#include "report/inspect/inspection.h"
#include "report/inspect/inspection_csv.h"
#include "report/inspect/key_inspection.h"
#include "report/text/text_layout.h"
#include "workloads/key_traces/key_trace.h"
#include "workloads/open_log.h"

namespace lakesim {
namespace {

// The first line of a fitted scenario sums up the rest. A later fit may so replace the file, unless
// it has been edited.
std::string fit_stamp(std::string_view rest) {
  return fmt::format("# Written by lakesim inspect --fit ({:08x}).\n",
                     RandomKey{}.with(rest).bits >> 32);
}

bool is_untouched_fit(std::string_view text) {
  return text.starts_with(fit_stamp(text.substr(text.find('\n') + 1)));
}

std::string fit_document(const Inspection& inspection, double scale) {
  std::string about = fmt::format(
      "Its streams are fitted to the hit rates of {}, {} over {}{}. Each query reads one table. "
      "The "
      "groups stand for kinds of traffic, not for particular tables.",
      quote(inspection.name), counted(inspection.profile.queries, "query", "queries"),
      rounded(inspection.profile.span),
      scale == 1 ? "" : fmt::format(", and then scaled by {}", scale));
  if (inspection.fit->scenario.find("writes") == nullptr) {
    about +=
        " The log has no writes to the tables that it reads: add `writes` before you trust any "
        "figure on staleness or wrong reads.";
  }
  if (inspection.fit->worst_staleness() != nullptr) {
    about += " " + fit_staleness_sentence(*inspection.fit);
  }
  std::string rest;
  for (const std::string& line : wrapped(about, kTerminalWidth - 2)) {
    rest += "# " + line + "\n";
  }
  rest += yaml_document(inspection.fit->scenario);
  return fit_stamp(rest) + rest;
}

void warn_of_fit(Inspection& inspection) {
  const auto error = inspection.fit->largest_error();
  if (!error) {
    inspection.warnings.emplace_back(
        "The fit could not be checked at every TTL, since a run was overloaded.");
  } else if (*error > Fit::kCloseEnough) {
    inspection.warnings.push_back(
        fmt::format("The fitted hit rate is up to {:.3f} from the replayed one. Trust a replay of "
                    "the log over this scenario.",
                    *error));
  }
  if (inspection.fit->worst_staleness() != nullptr) {
    inspection.warnings.push_back(fit_staleness_sentence(*inspection.fit));
  }
  if (inspection.fit->scenario.find("writes") == nullptr) {
    inspection.warnings.emplace_back(
        "The fitted scenario has no writes, so it shows no staleness. Add a log of writes, or "
        "--assume-writes overwrite_in_place=1/d.");
  }
}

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

  Inputs inputs(registries, console.progress());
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
                          scenario.replay);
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
    warn_of_fit(inspection);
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
              {{"fit", "FILE", "write a scenario whose hit rates are like the logs'"},
               {"scale", "N", "with --fit: the scenario has N times the queries"}})),
          .examples = {"lakesim inspect query_log.jsonl",
                       "lakesim inspect queries.csv writes.csv --fit tenfold.yaml --scale 10"},
          .run = inspect_logs};
}

}  // namespace lakesim
