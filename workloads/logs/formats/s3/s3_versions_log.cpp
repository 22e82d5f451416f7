// The versions of a bucket's objects, as a stream of writes.
#include <algorithm>

#include "workloads/logs/formats/s3/object_versions.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

bool is_versions_listing(OpenLog& log) {
  const std::string_view opening = without_blanks(log.input.peek(4096).substr(0, 4096));
  const auto holds = [&](std::string_view part) {
    return opening.find(part) != std::string_view::npos;
  };
  if (opening.starts_with('{')) {
    return holds("\"Versions\"") || holds("\"DeleteMarkers\"") || holds("\"RequestCharged\"");
  }
  // What --query leaves has no fixed names, but it keeps the client's way of writing a time.
  const std::string_view first = first_line_of(opening);
  const auto has_time = [](std::string_view text) {
    return text.find("+00:00") != std::string_view::npos ||
           text.find(".000Z") != std::string_view::npos;
  };
  if (opening.starts_with('[')) {
    return has_time(opening) && (holds("Size\"") || holds("LastModified") ||
                                 without_blanks(opening.substr(1)).starts_with('['));
  }
  const bool has_is_latest =
      (holds("\tTrue") || holds("\tFalse")) && first.find('/') != std::string_view::npos &&
      std::ranges::count(first, ':') >= 2 && std::ranges::count(first, '\t') >= 3;
  return has_is_latest || opening == "null" || holds("VERSIONS\t") || holds("DELETEMARKERS\t") ||
         (has_time(first) && first.find('\t') != std::string_view::npos && !holds("cmd="));
}

void read_s3_versions_log(OpenLog& log, LogSink& sink) {
  ObjectVersions versions(log.input);
  sink.each_row(versions, [&] {
    const ObjectVersion& version = versions.current();
    if (version.key.empty() && !log.settings.table) {
      throw InputError(
          SourceLocation{log.input.location().file},
          "has no keys to tell the table from; keep Key in the listing, or give table");
    }
    return sink.object(
        {.time = version.time,
         .operation = version.is_delete_marker ? ObjectOperation::remove : ObjectOperation::put,
         .key = version.key,
         .size = version.size,
         .id = version.version_id,
         .is_newest_first = true,
         .is_unversioned = version.version_id == "null"});
  });
  sink.caveat(
      "A list of object versions lacks the versions that a lifecycle rule removed, and all changes "
      "that only the metastore sees.");
}

}  // namespace

LogFormat s3_versions_log_format() {
  return {.name = "s3_versions",
          .help = "the output of aws s3api list-object-versions: writes only",
          .recognises = is_versions_listing,
          .read = read_s3_versions_log};
}

}  // namespace lakesim
