#include "analysis/predict/predict.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "io/result_folder.h"
#include "io/yaml.h"
#include "report/predict/prediction_report.h"
#include "report/run/result_csv.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

Status predict_and_report(const Arguments& arguments, const Registries& registries) {
  const ScenarioSource source = scenario_from(arguments);
  // A folder of its own by default, so as not to replace the results of a long run.
  ResultFolder folder(output_from(arguments, source.name + "-predicted"),
                      {"summary.csv", "tiers.csv", "tables.csv", "scenario.yaml"});
  Inputs inputs(registries);
  const PredictedResults predicted = predict_scenario(source, inputs, jobs_from(arguments));
  write_result_csv(predicted.results, folder.draft());
  write_file(folder.draft() / "scenario.yaml",
             yaml_document(stored_in(folder.target(), predicted.results.scenario)));
  print_warnings(folder.publish());
  if (!arguments.has("quiet")) {
    fmt::print("{}\nCSV files: {}\n", predicted_values_text(predicted.results),
               printable(folder.target().string()));
    std::fflush(stdout);
  }
  for (const std::string& sentence : omission_sentences(predicted)) {
    fmt::print(stderr, "{}", paragraph(sentence, "note: "));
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
