// A command of the lakesim program. Each is one file and one line in cli/program.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config/options.h"

namespace lakesim {

class Console;
class RankLink;
struct Registries;

// The exit status. For bad input or usage, a command throws InputError, which gives status 2.
enum class Status : std::uint8_t { success = 0, check_failed = 1 };

struct Flag {
  std::string name;   // "jobs", or "output,o" with a short form.
  std::string value;  // What help calls its value, such as "N". Empty for a switch.
  std::string help;
  bool repeats = false;
};

// A command line, parsed.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> flags;  // By long name.
  Console* console = nullptr;   // Takes everything that the command shows.
  RankLink* workers = nullptr;  // The other ranks, under mpirun or srun.

  bool has(std::string_view flag) const { return flags.contains(flag); }

  // Every value of a flag that repeats.
  std::vector<std::string> all(std::string_view flag) const {
    return has(flag) ? flags.find(flag)->second : std::vector<std::string>();
  }

  // The flag's value, read as a scenario's would be. Throws InputError, naming the flag.
  template <class T>
  std::optional<T> get(std::string_view flag, Limits limits = {}) const {
    std::optional<T> value;
    if (has(flag)) {
      Setting text = Setting::of(all(flag).back());
      text.location.file = "--" + std::string(flag);
      at_location(text.location, "", [&] { Codec<std::optional<T>>::read(text, value, limits); });
    }
    return value;
  }

  // The same, for a flag that must be given.
  template <class T>
  T require(std::string_view flag, Limits limits = {}) const {
    if (!has(flag)) {
      throw InputError("--" + std::string(flag) + " is required");
    }
    return *get<T>(flag, limits);
  }
};

struct Command {
  std::string name;
  std::string operands;  // As help shows them: "SCENARIO", "[NAME]", "LOG..." or "OLD NEW".
  std::string summary;   // One line.
  std::vector<Flag> flags;
  std::vector<std::string> examples;  // Whole command lines.

  // Called with as many operands as `operands` allows. All output goes through
  // `Arguments::console`.
  std::function<Status(const Arguments&, const Registries&)> run;
};

}  // namespace lakesim
