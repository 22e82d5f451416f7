// lakesim diagnose: a real short read, traced to a version.
#include "analysis/diagnose/diagnose.h"

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "io/input.h"
#include "report/diagnose/diagnosis_report.h"

namespace lakesim {
namespace {

Status run_diagnose(const Arguments& arguments, const Registries& /*registries*/) {
  Console& console = *arguments.console;
  const std::filesystem::path object_path = arguments.require<std::string>("object");
  const auto rows = arguments.get<std::int64_t>("rows", {.least = 0});
  const auto output = arguments.get<std::string>("short-output");
  if (rows.has_value() == output.has_value()) {
    throw InputError("give either --rows or --short-output");
  }
  const std::vector<std::string> files{arguments.operands.front(), object_path.string(),
                                       output.value_or("")};
  if (std::ranges::count(files, "-") > 1) {
    throw InputError("only one of the files can be standard input");
  }

  Input listing(arguments.operands.front());
  std::vector<ObjectVersion> versions = read_object_versions(listing);
  ObjectText text(object_path, arguments.has("header"));
  const ReturnedRows returned = rows ? ReturnedRows{*rows} : text.rows_in_output(*output);
  const ObjectSurvey object = text.survey(returned.count);
  versions = versions_of_object(std::move(versions), arguments.get<std::string>("key"),
                                object_path.filename().string(), object);

  const Diagnosis diagnosis = diagnose(versions, object, returned);
  console.print("{}", diagnosis_text(diagnosis, object, returned.count));
  console.add(diagnosis_json(diagnosis, object, returned.count));
  return Status::success;
}

}  // namespace

Command diagnose_command() {
  return {
      .name = "diagnose",
      .operands = "VERSIONS",
      .summary = "Trace a real short read to the version whose length was listed",
      .flags = {{"object", "FILE", "the complete CSV or JSON Lines object; - is standard input"},
                {"rows", "N", "how many rows the job returned, not counting a header"},
                {"short-output", "FILE",
                 "in place of --rows: what the job wrote, as a file or a folder of part files"},
                {"header", "", "the object's first line is a header"},
                {"key", "KEY", "the object's key, if VERSIONS has several that could be it"}},
      .examples = {"lakesim diagnose versions.json --object orders.csv --rows 39807 --header",
                   "lakesim diagnose versions.json --object orders.csv --short-output out/"},
      .run = run_diagnose};
}

}  // namespace lakesim
