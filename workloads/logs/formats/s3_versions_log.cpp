// The versions of a bucket's objects, as a stream of writes.
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <map>

#include "workloads/logs/formats/object_versions.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

// One job changes a folder's files over about this long, at most.
constexpr Duration kLongestJob = std::chrono::minutes(1);

class VersionsReader {
 public:
  VersionsReader(const OpenLog& log, LogSink& sink) : log_(log), sink_(sink) {}

  RowFate take(const ObjectVersion& version) {
    if (version.key.empty() && !log_.settings.table) {
      throw InputError(
          SourceLocation{log_.input.location().file},
          "has no keys to tell the table from; keep Key in the listing, or give table");
    }
    const std::vector<std::string> path = absl::StrSplit(version.key, '/');
    if (!version.key.empty() && is_hidden(path)) {
      return "marker, or hidden file";
    }
    const TargetId folder = target_of(path);
    Job& job = jobs_[folder];
    if (!job.versions.empty() && (version.time - job.versions.front()->time > kLongestJob ||
                                  (!version.is_delete_marker && job.keys.contains(version.key)))) {
      finish(folder, job);
    }
    job.versions.push_back(&version);
    if (version.is_delete_marker) {
      job.deletes = true;
      existing_.erase(version.key);
    } else {
      job.overwrites = !existing_.insert(version.key).second || job.overwrites;
      job.keys.insert(version.key);
    }
    return kUsed;
  }

  void finish() {
    for (auto& [folder, job] : jobs_) {
      finish(folder, job);
    }
  }

 private:
  // The changes to distinct keys of one folder that follow each other closely.
  struct Job {
    std::vector<const ObjectVersion*> versions;
    absl::flat_hash_set<std::string_view> keys;  // That it wrote.
    bool deletes = false;
    bool overwrites = false;
  };

  // Readers pass over names that start with _ or a point, and so over what lies in such folders.
  static bool is_hidden(const std::vector<std::string>& path) {
    const std::string& file = path.back();
    return file.empty() || file.starts_with('_') || file.ends_with("$folder$") ||
           std::ranges::any_of(path, [](const std::string& part) {
             return part.starts_with('.') || part == "_temporary" || part == "_delta_log";
           });
  }

  // `.../db.db/table/k=v/k=v/file`: the table is the folder above the first `k=v`.
  TargetId target_of(const std::vector<std::string>& path) {
    const auto file = path.end() - 1;
    const auto partition = std::find_if(path.begin(), file, [](const std::string& part) {
      return part.find('=') != std::string::npos;
    });
    std::string table = partition == path.begin() ? "bucket" : partition[-1];
    if (partition - path.begin() > 1) {
      const std::string& above = partition[-2];
      table = above.substr(0, above.size() - (above.ends_with(".db") ? 3 : 0)) + "." + table;
    }
    return sink_.target(log_.settings.table.value_or(table), absl::StrJoin(partition, file, "/"));
  }

  // The lake's overwrite and replacement change all of a folder's files, so a job is one of those.
  void finish(TargetId folder, Job& job) {
    std::int64_t bytes = 0;
    std::int64_t sized = 0;
    for (const ObjectVersion* version : job.versions) {
      bytes += version->size.value_or(Bytes{}).count;
      sized += version->size ? 1 : 0;
      if (!job.deletes && !job.overwrites) {
        sink_.write({.time = version->time,
                     .action = Action::append_file,
                     .target = folder,
                     .size = version->size,
                     .adds_if_new = true});
      }
    }
    if (job.deletes || job.overwrites) {
      sink_.write({job.versions.back()->time,
                   job.deletes ? Action::replace_files : Action::overwrite_in_place, folder,
                   sized > 0 ? std::optional(Bytes{bytes / sized}) : std::nullopt});
    }
    job = {};
  }

  const OpenLog& log_;
  LogSink& sink_;
  std::map<TargetId, Job> jobs_;
  absl::flat_hash_set<std::string_view> existing_;
};

bool is_versions_listing(OpenLog& log) {
  const std::string_view opening = without_blanks(log.input.peek(4096).substr(0, 4096));
  const auto holds = [&](std::string_view part) {
    return opening.find(part) != std::string_view::npos;
  };
  if (opening.starts_with('{')) {
    return holds("\"Versions\"") || holds("\"DeleteMarkers\"") || holds("\"RequestCharged\"");
  }
  // What --query leaves has no fixed names, but it keeps the client's way of writing a time.
  const std::string_view first = opening.substr(0, opening.find('\n'));
  const auto has_time = [](std::string_view text) {
    return text.find("+00:00") != std::string_view::npos ||
           text.find(".000Z") != std::string_view::npos;
  };
  if (opening.starts_with('[')) {
    return has_time(opening) && (holds("Size\"") || holds("LastModified") ||
                                 without_blanks(opening.substr(1)).starts_with('['));
  }
  return opening == "null" || holds("VERSIONS\t") || holds("DELETEMARKERS\t") ||
         (has_time(first) && first.find('\t') != std::string_view::npos && !holds("cmd="));
}

void read_s3_versions_log(OpenLog& log, LogSink& sink) {
  const std::vector<ObjectVersion> versions = read_object_versions(log.input);
  VersionsReader reader(log, sink);
  for (const ObjectVersion& version : versions) {
    sink.account(reader.take(version));
  }
  reader.finish();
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
