#include "analysis/predict/predict.h"

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "cli/console.h"
#include "io/result_folder.h"
#include "io/yaml.h"
#include "report/predict/prediction_report.h"
#include "report/run/result_csv.h"

namespace lakesim {
namespace {

Status predict_and_report(const Arguments& arguments, const Registries& registries) {
  Console& console = *arguments.console;
  const ScenarioSource source = scenario_from(arguments);
  // A folder of its own by default, so as not to replace the results of a long run.
  ResultFolder folder(output_from(arguments, source.name + "-predicted"),
                      {"summary.csv", "tiers.csv", "tables.csv", "scenario.yaml"});
  Inputs inputs(registries, console.progress(), jobs_from(arguments));
  const PredictedResults predicted = predict_scenario(source, inputs, jobs_from(arguments));
  write_result_csv(predicted.results, folder.draft());
  write_file(folder.draft() / "scenario.yaml",
             yaml_document(stored_in(folder.target(), predicted.results.scenario)));
  console.publish(folder);
  if (!arguments.has("quiet")) {
    console.print("{}\nCSV files: {}\n", predicted_values_text(predicted.results),
                  printable(folder.target().string()));
  }
  for (const std::string& sentence : omission_sentences(predicted)) {
    console.note(sentence);
  }
  return Status::success;
}

}  // namespace

Command predict_command() {
  return {.name = "predict",
          .operands = "SCENARIO",
          .summary = "Answer from theory, at once, where its assumptions hold",
          .flags = with_common_flags({}),
          .examples = {"lakesim predict short-read",
                       "lakesim predict mine.yaml --set 'sweep.ttl=[1m, 15m, 1h]'"},
          .run = predict_and_report};
}

}  // namespace lakesim
