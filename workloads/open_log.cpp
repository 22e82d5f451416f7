#include "workloads/open_log.h"

#include <utility>

#include "workloads/key_traces/key_formats.h"
#include "workloads/logs/formats/delta_log.h"

namespace lakesim {
namespace {

// A Delta log is a folder, whose opening is that of its first commit.
std::filesystem::path first_file_of(const std::filesystem::path& log) {
  const std::vector<std::filesystem::path> commits = delta_commit_files(log);
  return commits.empty() ? log : commits.front();
}

}  // namespace

OpenLog::OpenLog(LogFile log)
    : settings(std::move(log)),
      input(first_file_of(settings.file),
            is_binary_key_trace(settings) ? Input::Content::mapped_bytes : Input::Content::text) {}

TimeParser OpenLog::time_parser(DecimalMark mark, const std::string& usual_format) const {
  const Reference zone = settings.time_zone.value_or(Reference{});
  return at_location(zone.location, "", [&] {
    return TimeParser(
        {.zone = zone.name, .format = settings.time_format.value_or(usual_format), .mark = mark});
  });
}

}  // namespace lakesim
