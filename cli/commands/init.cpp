#include <filesystem>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "experiment/scenario/scenario.h"
#include "io/cells.h"
#include "io/files.h"

namespace lakesim {
namespace {

Status write_built_in(const Arguments& arguments, const Registries& /*registries*/) {
  Console& console = *arguments.console;
  if (arguments.has("list")) {
    Json scenarios = Json::array();
    for (const BuiltInScenario& scenario : built_in_scenarios()) {
      const std::string about(
          without_blanks(scenario.text.substr(1, scenario.text.find('\n') - 1)));
      console.print("{:<17} {}\n", scenario.name, about);
      scenarios.push_back({{"name", scenario.name}, {"about", about}});
    }
    console.add({{"scenarios", scenarios}});
    return Status::success;
  }
  const BuiltInScenario scenario = built_in_scenario(
      arguments.operands.empty() ? std::string(kDefaultScenario) : arguments.operands.front());
  std::filesystem::path path = arguments.get<std::string>("output").value_or("");
  console.add({{"name", scenario.name}, {"file", nullptr}, {"text", scenario.text}});
  if (path == "-") {
    console.print("{}", scenario.text);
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
  console.add({{"file", path.string()}});
  console.print("Wrote {0}. Edit it, then: lakesim run {0}\n", printable(path.string()));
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
