#include "cli/command_line.h"

#include <absl/strings/str_split.h>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/text.h"

namespace lakesim {
namespace {

namespace po = boost::program_options;

std::string long_name(const Flag& flag) { return flag.name.substr(0, flag.name.find(',')); }

po::options_description options_of(const Command& command) {
  constexpr unsigned kWidth = 100;
  po::options_description options("Flags", kWidth, kWidth * 2 / 3);
  for (const Flag& flag : command.flags) {
    if (flag.value.empty()) {
      options.add_options()(flag.name.c_str(), flag.help.c_str());
    } else {
      options.add_options()(flag.name.c_str(), po::value<std::string>()->value_name(flag.value),
                            flag.help.c_str());
    }
  }
  options.add_options()("help,h", "show this help");
  return options;
}

void check_operands(const Command& command, const std::vector<std::string>& operands) {
  const std::vector<std::string> names = absl::StrSplit(command.operands, ' ', absl::SkipEmpty());
  const auto usage = [&](const std::string& cause) {
    return InputError(fmt::format("{}; usage: lakesim {} {}{}[flags]", cause, command.name,
                                  command.operands, names.empty() ? "" : " "));
  };
  if (operands.size() < names.size() && !names[operands.size()].starts_with('[')) {
    throw usage(names[operands.size()].substr(0, names[operands.size()].find('.')) + " is missing");
  }
  if (operands.size() > names.size() && command.operands.find("...") == std::string::npos) {
    throw usage(quote(operands[names.size()]) + " is not expected");
  }
}

// The parser takes any word that follows a flag as its value, even `--json` in `--fit --json`.
void refuse_flag_as_value(const po::option& option, const Command& command) {
  if (option.original_tokens.size() < 2) {
    return;
  }
  const std::string& word = option.original_tokens.back();
  const std::string name = word.substr(0, word.find('='));
  const auto is_named = [&](const Flag& flag) { return name == "--" + long_name(flag); };
  if (name == "--help" || std::ranges::any_of(command.flags, is_named)) {
    throw InputError(fmt::format("--{} needs a value, but is followed by the flag {}",
                                 option.string_key, quote(word)));
  }
}

}  // namespace

Arguments parse_command_line(const Command& command, const std::vector<std::string>& words) {
  const po::options_description options = options_of(command);
  Arguments arguments;
  try {
    // No abbreviations: a new flag must not change what an existing command line means.
    const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    for (const po::option& option :
         po::command_line_parser(words).options(options).style(style).run().options) {
      refuse_flag_as_value(option, command);
      std::vector<std::string>& values =
          option.string_key.empty() ? arguments.operands : arguments.flags[option.string_key];
      values.insert(values.end(), option.value.begin(), option.value.end());
    }
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names{"--help"};
    for (const Flag& flag : command.flags) {
      names.push_back("--" + long_name(flag));
    }
    throw InputError(unknown_name("flag", error.get_option_name(), names));
  } catch (const po::error& error) {
    throw InputError(printable(error.what()));
  }
  for (const Flag& flag : command.flags) {
    if (!flag.repeats && arguments.all(long_name(flag)).size() > 1) {
      throw InputError(fmt::format("--{} is given more than once", long_name(flag)));
    }
  }
  if (!arguments.has("help")) {
    check_operands(command, arguments.operands);
  }
  return arguments;
}

std::string command_help(const Command& command) {
  std::ostringstream help;
  help << command.summary << ".\n\nUsage: lakesim " << command.name << ' ' << command.operands
       << (command.operands.empty() ? "" : " ") << "[flags]\n\n"
       << options_of(command) << "\nExamples:\n";
  for (const std::string& example : command.examples) {
    help << "  " << example << '\n';
  }
  return help.str();
}

std::string program_help(std::span<const Command> commands) {
  std::string help =
      "lakesim simulates the metadata caches of data-lake query engines.\n\n"
      "Usage: lakesim COMMAND [flags]\n\nCommands:\n";
  for (const Command& command : commands) {
    help += fmt::format("  {:<10} {}\n", command.name, command.summary);
  }
  return help +
         "\nStart with `lakesim run compare-policies`, or `lakesim replay LOG`.\n"
         "`lakesim COMMAND --help` gives a command's flags and examples; --version, the version.\n"
         "Exit status: 0 success, 1 an expectation or gate failed, 2 bad input or usage.\n";
}

}  // namespace lakesim
