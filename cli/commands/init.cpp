#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "experiment/scenario/scenario.h"
#include "io/files.h"

namespace lakesim {
namespace {

Status write_built_in(const Arguments& arguments, const Registries& /*registries*/) {
  if (arguments.has("list")) {
    for (const BuiltInScenario& scenario : built_in_scenarios()) {
      fmt::print("{:<17}{}\n", scenario.name,
                 scenario.text.substr(1, scenario.text.find('\n') - 1));
    }
    return Status::success;
  }
  const BuiltInScenario scenario = built_in_scenario(
      arguments.operands.empty() ? std::string(kDefaultScenario) : arguments.operands.front());
  std::filesystem::path path = arguments.get<std::string>("output").value_or("");
  if (path == "-") {
    fmt::print("{}", scenario.text);
    return Status::success;
  }
  if (!path.has_filename() || std::filesystem::is_directory(path)) {
    path /= scenario.name + ".yaml";
  }
  if (std::filesystem::exists(std::filesystem::symlink_status(path))) {
    throw InputError(SourceLocation{printable(path.string())},
                     "exists already; name another file with -o");
  }
  write_file(path, scenario.text);
  fmt::print("Wrote {0}. Edit it, then: lakesim run {0}\n", printable(path.string()));
  return Status::success;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .operands = "[NAME]",
      .summary = "Write a commented built-in scenario to start from",
      .flags = {{"output,o", "FILE", "the file or folder (default NAME.yaml); - prints it"},
                {"list", "", "list the built-in scenarios"}},
      .examples = {"lakesim init", "lakesim init short-read -o mine.yaml", "lakesim init --list"},
      .run = write_built_in};
}

}  // namespace lakesim
