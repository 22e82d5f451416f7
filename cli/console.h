// Where a command's output goes. Commands never write to standard output or standard error
// themselves, so that every one of them can give its result as one JSON document: under --json, or
// to a program that embeds lakesim. docs/results.md describes the document.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/progress.h"
#include "cli/command.h"
#include "io/json_output.h"
#include "io/result_folder.h"
#include "report/text/progress_bar.h"

namespace lakesim {

class Console {
 public:
  // For the program: writes to standard output and standard error, as --json and --quiet say.
  explicit Console(const Arguments& arguments);

  // For a program that embeds lakesim: writes nothing, and passes progress on.
  explicit Console(Progress progress);

  // Whether the caller will ask for the document.
  bool wants_json() const { return wants_json_; }

  // Must not outlive the console.
  Progress progress();

  // Prints text for people on standard output, or else keeps it for the document.
  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    print_text(fmt::format(format, std::forward<Values>(values)...));
  }

  // These go to standard error, even under --quiet, and into the document.
  void warn(std::span<const std::string> warnings);
  void note(const std::string& sentence);

  // Publishes the folder. Each NAME.csv in it becomes a table of the document, and each NAME.txt a
  // member, so a command that writes its results there needs to do nothing more.
  void publish(ResultFolder& folder);

  // Adds the members of a JSON object to the document.
  void add(const Json& members);

  // The command's result, once it has ended with `status`.
  Json document(Status status) const;

 private:
  void print_text(std::string_view text);
  void print_to_stderr(std::string_view text);

  bool wants_json_ = true;
  std::optional<ProgressBar> bar_;  // Only the program has one.
  Progress progress_;

  std::string text_;
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
  Json members_ = Json::object();
  Json folder_members_;  // Null until a folder is published.
};

}  // namespace lakesim
