#include "analysis/diff/diff.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "io/cells.h"
#include "io/files.h"
#include "report/diff/diff_report.h"

namespace lakesim {
namespace {

Gate gate_from(const Arguments& arguments) {
  Gate gate;
  gate.tolerance =
      arguments.get<Share>("tolerance", Limits::between(0, 1)).value_or(gate.tolerance);
  for (const std::string& list : arguments.all("metrics")) {
    for (const auto name : absl::StrSplit(list, ',')) {
      gate.metrics.push_back(at_location({"--metrics"}, "", [&] {
        return metric_index(without_blanks({name.data(), name.size()}));
      }));
    }
  }
  return gate;
}

Status diff_folders(const Arguments& arguments, const Registries& /*registries*/) {
  const Gate gate = gate_from(arguments);
  const auto markdown = arguments.get<std::string>("markdown");
  const auto junit = arguments.get<std::string>("junit");
  if (markdown && markdown == junit) {
    throw InputError("--markdown and --junit cannot go to the same place");
  }
  const StoredResults before = read_result_folder(arguments.operands[0]);
  const Comparison comparison =
      compare_results(before, read_result_folder(arguments.operands[1]), gate);

  std::string printed = arguments.has("quiet") && !comparison.fails() ? "" : diff_text(comparison);
  for (const auto& [file, render] : {std::pair(markdown, &diff_markdown), {junit, &diff_junit}}) {
    if (file == "-") {
      printed = render(comparison);
    } else if (file) {
      write_file(*file, render(comparison));
    }
  }
  fmt::print("{}", printed);
  return comparison.fails() ? Status::check_failed : Status::success;
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .operands = "OLD NEW",
          .summary = "Compare two folders of results, and fail if a metric became clearly worse",
          .flags = {{"tolerance", "SHARE",
                     "also allow a change of this share of the old value (default 0.1%)"},
                    {"metrics", "A,B", "gate only these columns", true},
                    {"markdown", "FILE", "write a comment for a pull request; - prints it"},
                    {"junit", "FILE", "write JUnit XML; - prints it"},
                    {"quiet,q", "", "print nothing if the gate passes"}},
          .examples = {"lakesim diff baseline results/mine",
                       "lakesim diff old new --metrics short_read_rate,hit_rate --tolerance 5%",
                       "lakesim diff old new --markdown comment.md --junit gate.xml"},
          .run = diff_folders};
}

}  // namespace lakesim
