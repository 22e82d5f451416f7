#include "workloads/open_log.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "base/text.h"
#include "io/file_list.h"
#include "io/rows_ahead.h"
#include "workloads/key_traces/key_formats.h"
#include "workloads/logs/formats/tables/delta_log.h"
#include "workloads/logs/formats/tables/iceberg_history_log.h"

namespace lakesim {
namespace {

std::vector<std::filesystem::path> table_history_files(const std::filesystem::path& folder) {
  const std::vector<std::filesystem::path> commits = delta_commit_files(folder);
  return commits.empty() ? iceberg_metadata_files(folder) : commits;
}

std::vector<std::string> files_of_log(const std::string& path) {
  if (!is_folder_or_glob(path)) {
    return {path};
  }
  std::vector<std::string> files = list_files(path, table_history_files);
  if (std::error_code ignored; files.empty()) {
    throw InputError({printable(path)}, std::filesystem::exists(path, ignored)
                                            ? "is a folder with no log in it"
                                            : "no such file, and no file matches it");
  }
  return files;
}

Input open_log_file(const std::string& file, const LogFile& log) {
  return Input(file,
               is_binary_key_trace(log) ? Input::Content::mapped_bytes : Input::Content::text);
}

}  // namespace

OpenLog::OpenLog(LogFile log)
    : settings(std::move(log)),
      files(files_of_log(settings.file)),
      input(open_log_file(files.front(), settings)) {}

std::string OpenLog::name() const {
  return settings.file == "-" ? "standard input" : printable(settings.file);
}

bool OpenLog::has_columns(std::span<const WantedColumn> wanted) {
  if (!opening_columns_) {
    opening_columns_.emplace(input);
  }
  return opening_columns_->has(wanted);
}

std::unique_ptr<Rows> OpenLog::rows(std::span<const WantedColumn> wanted, TabStyle tabs) {
  std::unique_ptr<Rows> opened = open_rows(input, wanted, tabs);
  if (has_spare_thread && input.is_long_stored_file()) {
    return parse_ahead(std::move(opened));
  }
  return opened;
}

void OpenLog::open_file(std::size_t new_position) {
  position = new_position;
  input = open_log_file(current_file(), settings);
  opening_columns_.reset();
  is_closed_ = false;
}

void OpenLog::close() {
  if (std::error_code ignored;
      current_file() != "-" && std::filesystem::is_regular_file(current_file(), ignored)) {
    input = Input::of_text("", input.location().file);
    opening_columns_.reset();
    is_closed_ = true;
  }
}

void OpenLog::reopen() {
  if (is_closed_) {
    open_file(position);
  }
}

double OpenLog::progress() const {
  return (static_cast<double>(position) + input.progress()) / static_cast<double>(files.size());
}

TimeParser OpenLog::time_parser(DecimalMark mark, const std::string& usual_format) const {
  const Reference zone = settings.time_zone.value_or(Reference{});
  return at_location(zone.location, "", [&] {
    return TimeParser(
        {.zone = zone.name, .format = settings.time_format.value_or(usual_format), .mark = mark});
  });
}

}  // namespace lakesim
