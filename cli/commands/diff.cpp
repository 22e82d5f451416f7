#include <absl/strings/str_split.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "analysis/diff/gate.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/common.h"
#include "cli/console.h"
#include "io/cells.h"
#include "io/files.h"
#include "report/diff/diff_report.h"

namespace lakesim {
namespace {

std::vector<std::size_t> metrics_listed(const Arguments& arguments, const std::string& flag) {
  std::vector<std::size_t> listed;
  for (const std::string& list : arguments.all(flag)) {
    for (const auto name : absl::StrSplit(list, ',')) {
      listed.push_back(at_location({"--" + flag}, "", [&] {
        return metric_index(without_blanks({name.data(), name.size()}));
      }));
    }
  }
  return listed;
}

// Where --markdown or --junit goes.
class DiffOutput {
 public:
  // Throws InputError if that would replace a file which `is_ours` does not recognise.
  DiffOutput(const std::string& path, bool (*is_ours)(std::string_view)) : path_(path) {
    if (!prints() && !appends()) {
      path_ = std::filesystem::weakly_canonical(path_);  // A link is kept, and its file written.
      require_replaceable(path_, is_ours);
    }
  }

  bool prints() const { return path_ == "-"; }
  bool is_standard_output() const {
    std::error_code absent;
    return prints() || path_ == "/dev/stdout" ||
           std::filesystem::equivalent(path_, "/dev/stdout", absent);
  }
  bool is_same_as(const DiffOutput& other) const { return path_ == other.path_; }

  void write(const std::string& text) const {
    if (!appends()) {
      write_file(path_, text);
    } else if (!(std::ofstream(path_, std::ios::app) << text << std::flush)) {
      throw InputError(SourceLocation{printable(path_.string())}, "cannot be written");
    }
  }

 private:
  // Devices, pipes and a GitHub job's summary are shared with other commands, so they are added to.
  bool appends() const {
    std::error_code absent;
    for (const char* shared : {static_cast<const char*>(std::getenv("GITHUB_STEP_SUMMARY")),
                               "/dev/stdout", "/dev/stderr"}) {
      if (shared != nullptr && std::filesystem::equivalent(path_, shared, absent)) {
        return true;
      }
    }
    return std::filesystem::is_character_file(path_, absent) ||
           std::filesystem::is_fifo(path_, absent);
  }

  std::filesystem::path path_;
};

Status diff_folders(const Arguments& arguments, const Registries& registries) {
  Console& console = *arguments.console;
  const Gate gate{
      .tolerance =
          arguments.get<Share>("tolerance", Limits::between(0, 1)).value_or(Gate().tolerance),
      .metrics = metrics_listed(arguments, "metrics"),
      .ignored = metrics_listed(arguments, "ignore")};
  const auto output_of = [&](const std::string& flag, bool (*is_ours)(std::string_view)) {
    const auto path = arguments.get<std::string>(flag);
    return path ? std::optional(DiffOutput(*path, is_ours)) : std::nullopt;
  };
  const std::optional<DiffOutput> markdown = output_of("markdown", is_diff_markdown);
  const std::optional<DiffOutput> junit = output_of("junit", is_diff_junit);
  if (markdown && junit && markdown->is_same_as(*junit)) {
    throw InputError("--markdown and --junit cannot go to the same place");
  }
  if (console.wants_json() &&
      ((markdown && markdown->is_standard_output()) || (junit && junit->is_standard_output()))) {
    throw InputError("--json takes up standard output, so give --markdown and --junit a file");
  }
  const Comparison comparison = gate_folders(arguments.operands[0], arguments.operands[1], gate,
                                             registries, jobs_from(arguments));

  std::string printed = arguments.has("quiet") && !comparison.fails() ? "" : diff_text(comparison);
  for (const auto& [output, render] : {std::pair(markdown, &diff_markdown), {junit, &diff_junit}}) {
    if (output && output->prints()) {
      printed = render(comparison);
    } else if (output) {
      output->write(render(comparison));
    }
  }
  console.print("{}", printed);
  console.add(diff_json(comparison));
  return comparison.fails() ? Status::check_failed : Status::success;
}

}  // namespace

Command diff_command() {
  return {
      .name = "diff",
      .operands = "OLD NEW",
      .summary = "Compare two folders of results, and fail if a metric became clearly worse",
      .flags = {{"tolerance", "SHARE",
                 "also allow a change of this share of the old value (default 0.1%)"},
                {"metrics", "A,B", "gate only these, and failed, short and mixed reads", true},
                {"ignore", "A,B", "never gate these columns", true},
                {"markdown", "FILE", "write a comment for a pull request; - prints it"},
                {"junit", "FILE", "write JUnit XML; - prints it"},
                {"jobs,j", "N", "threads, if a scenario must be run again (default: all cores)"},
                {"quiet,q", "", "print nothing if the gate passes"}},
      .examples = {"lakesim diff baseline results/mine",
                   "lakesim diff old new --metrics acceptable_rate,hit_rate --tolerance 5%",
                   "lakesim diff old new --markdown comment.md --junit gate.xml"},
      .run = diff_folders};
}

}  // namespace lakesim
