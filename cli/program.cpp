#include "cli/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <new>

#include "base/text.h"
#include "cli/command_line.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "experiment/mpi/leader.h"
#include "experiment/mpi/worker.h"

namespace lakesim {
namespace {

constexpr int kBadInput = 2;

const Command& command_named(const std::vector<Command>& commands, const std::string& name) {
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Command::name);
  if (name.ends_with(".yaml") || name.ends_with(".yml")) {
    throw InputError(fmt::format("a command comes first, as in: lakesim run {}", quote(name)));
  }
  return commands[Reference{name}.index_in(names, "command")];
}

int dispatch(const std::vector<std::string>& words, const Registries& registries,
             RankLink* workers) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) {
    fmt::print(stderr, "{}", program_help(commands));
    return kBadInput;
  }
  if (words[0] == "--version" || words[0] == "version") {
    fmt::print("lakesim {}\n", LAKESIM_VERSION);
    return 0;
  }
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    fmt::print("{}", words.size() > 1 ? command_help(command_named(commands, words[1]))
                                      : program_help(commands));
    return 0;
  }
  const Command& command = command_named(commands, words[0]);
  Arguments arguments = parse_command_line(command, {words.begin() + 1, words.end()});
  arguments.workers = workers;
  if (arguments.has("help")) {
    fmt::print("{}", command_help(command));
    return 0;
  }
  Console console(arguments);
  arguments.console = &console;
  const Status status = command.run(arguments, registries.with_one_of_each_name());
  if (console.wants_json()) {
    fmt::print("{}", json_text(console.document(status)));
  }
  return static_cast<int>(status);
}

}  // namespace

std::vector<Command> all_commands() {
  std::vector<Command> commands{
      run_command(),       // The order of the help.
      replay_command(),    //
      init_command(),      //
      explain_command(),   //
      inspect_command(),   //
      predict_command(),   //
      tune_command(),      //
      race_command(),      //
      diagnose_command(),  //
      diff_command(),      //
      schema_command(),
  };
  for (Command& command : commands) {
    command.flags.push_back({"json", "", "print the result as one JSON document"});
  }
  return commands;
}

int run_program(const std::vector<std::string>& words, const Registries& registries) {
  std::signal(SIGXFSZ, SIG_IGN);  // A write past a size limit then fails with a message.
  std::string cause;
  std::unique_ptr<RankLink> link;
  std::optional<WorkerDismissal> dismissal;
  try {
    link = open_rank_link();
    if (link && link->rank() > 0) {
      work_for_leader(*link, registries.with_one_of_each_name());
      return 0;
    }
    dismissal.emplace(link.get());
    const int status = dispatch(words, registries, link.get());
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) {
      return status;
    }
    cause = "standard output cannot be written";
  } catch (const std::bad_alloc&) {
    cause = "out of memory; try fewer --jobs, or a smaller scenario";
  } catch (const InputError& error) {
    cause = error.what();
  } catch (const std::system_error& error) {
    cause = printable(error.what());
  }
  std::fputs(("lakesim: " + cause + "\n").c_str(), stderr);
  if (std::ranges::count(words, "--json") > 0) {
    std::fputs(json_text({{"error", cause}}).c_str(), stdout);
  }
  return kBadInput;
}

std::string run_for_json(const std::vector<std::string>& words, const Registries& registries,
                         const Progress& progress) {
  const std::vector<Command> commands = all_commands();
  const Command& command = command_named(commands, words.at(0));
  Arguments arguments = parse_command_line(command, {words.begin() + 1, words.end()});
  if (arguments.has("help")) {
    return json_line({{"text", command_help(command)}});
  }
  Console console(progress);
  arguments.console = &console;
  return json_line(console.document(command.run(arguments, registries.with_one_of_each_name())));
}

}  // namespace lakesim
