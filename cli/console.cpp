#include "cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "report/text/json_table.h"
#include "report/text/text_layout.h"

namespace lakesim {
namespace {

// The tables and texts among the files that are about to be published.
Json folder_as_json(ResultFolder& folder) {
  std::vector<std::filesystem::path> files{std::filesystem::directory_iterator(folder.draft()), {}};
  std::ranges::sort(files);
  Json members{{"folder", folder.target().string()}, {"tables", Json::object()}};
  for (const std::filesystem::path& file : files) {
    // pairs.csv holds no results, only the raw counts that `diff` needs.
    if (file.extension() == ".csv" && file.filename() != "pairs.csv") {
      members["tables"][file.stem().string()] = read_json_table(file);
    } else if (file.extension() == ".txt") {
      std::ifstream text(file, std::ios::binary);
      members[file.stem().string()] = std::string(std::istreambuf_iterator(text), {});
    }
  }
  return members;
}

}  // namespace

Console::Console(const Arguments& arguments)
    : wants_json_(arguments.has("json")),
      bar_(std::in_place, arguments.has("quiet")),
      progress_(bar_->progress()) {}

Console::Console(Progress progress) : progress_(std::move(progress)) {}

Progress Console::progress() { return progress_; }

void Console::print_text(std::string_view text) {
  if (wants_json_) {
    text_ += text;
    return;
  }
  bar_->clear();
  fmt::print("{}", text);
  std::fflush(stdout);  // A failure is reported at the end, once the results are safe on disk.
}

void Console::print_to_stderr(std::string_view text) {
  if (bar_) {
    bar_->clear();
    fmt::print(stderr, "{}", text);
  }
}

void Console::warn(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) {
    warnings_.push_back(warning);
    // In a log, a warning stays on one line, where it can be searched for.
    print_to_stderr(isatty(STDERR_FILENO) != 0 ? paragraph(warning, "warning: ")
                                               : "warning: " + warning + "\n");
  }
}

void Console::note(const std::string& sentence) {
  notes_.push_back(sentence);
  print_to_stderr(isatty(STDERR_FILENO) != 0 ? paragraph(sentence, "note: ")
                                             : "note: " + sentence + "\n");
}

void Console::publish(ResultFolder& folder) {
  if (wants_json_) {
    folder_members_ = folder_as_json(folder);
  }
  warn(folder.publish());
}

void Console::add(const Json& members) { members_.update(members); }

Json Console::document(Status status) const {
  if (folder_members_.is_null()) {
    return members_;
  }
  Json document{{"passed", status == Status::success},
                {"text", text_},
                {"warnings", warnings_},
                {"notes", notes_}};
  document.update(members_);
  document.update(folder_members_);
  return document;
}

}  // namespace lakesim
