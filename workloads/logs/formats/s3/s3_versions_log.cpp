// The versions of a bucket's objects, as a stream of writes.
#include <absl/container/flat_hash_set.h>

#include <array>
#include <chrono>
#include <vector>

#include "io/sorter.h"
#include "workloads/logs/formats/s3/object_versions.h"
#include "workloads/logs/log_format.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

// One job changes a folder's files over about this long, at most.
constexpr Duration kLongestJob = std::chrono::minutes(1);

// A listing is ordered by key, with the delete markers at its end. The versions of data files are
// sorted outside memory, so that each folder's history can be followed by itself.
class VersionsReader {
 public:
  VersionsReader(const OpenLog& log, LogSink& sink) : log_(log), sink_(sink) {}

  RowFate take(const ObjectVersion& version) {
    if (version.key.empty() && !log_.settings.table) {
      throw InputError(
          SourceLocation{log_.input.location().file},
          "has no keys to tell the table from; keep Key in the listing, or give table");
    }
    const ObjectPlace place = version.key.empty() ? ObjectPlace() : place_of_object(version.key);
    if (place.role == ObjectRole::hidden) {
      return "marker, or hidden file";
    }
    const TargetId folder = sink_.target(place);
    if (place.role == ObjectRole::data_file) {
      sort_later(folder, version);
      return kUsed;
    }
    if (place.role == ObjectRole::metadata || version.is_delete_marker) {
      return "table metadata that is no commit";
    }
    sink_.write({.time = version.time,
                 .action = Action::commit_snapshot,
                 .target = folder,
                 .is_object = true});
    return kUsed;
  }

  void finish() {
    by_folder_.drain([&](SortKey /*key*/, Words words) {
      const auto size = static_cast<std::int64_t>(wide_at(words, 6));
      follow(words[0], words[1] != 0, wide_at(words, 2),
             {Timestamp(static_cast<std::int64_t>(wide_at(words, 4))),
              size < 0 ? std::nullopt : std::optional(Bytes{size})});
    });
    finish_job();
  }

 private:
  struct FileChange {
    Timestamp time;
    std::optional<Bytes> size;
  };

  // The changes to distinct keys of one folder that follow each other closely.
  struct Job {
    std::vector<FileChange> changes;
    absl::flat_hash_set<std::uint64_t> keys;  // Hashes of those that it wrote.
    bool deletes = false;
    bool overwrites = false;
  };

  // By folder, then by time, and then against the listing's order, which has the newest first.
  void sort_later(TargetId folder, const ObjectVersion& version) {
    constexpr int kRowBits = 34;
    const auto second = std::chrono::floor<std::chrono::seconds>(version.time);
    const auto fraction = static_cast<std::uint64_t>((version.time - second).count());
    const std::uint64_t key = hash_of_id(version.key);
    const std::int64_t time = version.time.count();
    const std::int64_t size = version.size ? version.size->count : -1;
    by_folder_.add({(std::int64_t{folder} << kRowBits) + second.count(),
                    ((fraction + 1) << kRowBits) - ++rows_},
                   std::array{folder, Word{version.is_delete_marker}, low_word(key), high_word(key),
                              low_word(time), high_word(time), low_word(size), high_word(size)});
  }

  void follow(TargetId folder, bool is_delete, std::uint64_t key, const FileChange& change) {
    if (!job_.changes.empty() &&
        (folder != folder_ || change.time - job_.changes.front().time > kLongestJob ||
         (!is_delete && job_.keys.contains(key)))) {
      finish_job();
    }
    if (folder != folder_) {
      folder_ = folder;
      existing_.clear();
    }
    job_.changes.push_back(change);
    if (is_delete) {
      job_.deletes = true;
      existing_.erase(key);
    } else {
      job_.overwrites |= !existing_.insert(key).second;
      job_.keys.insert(key);
    }
  }

  // The lake's overwrite and replacement change all of a folder's files, so a job is one of those.
  void finish_job() {
    std::int64_t bytes = 0;
    std::int64_t sized = 0;
    for (const auto& [time, size] : job_.changes) {
      bytes += size.value_or(Bytes{}).count;
      sized += size ? 1 : 0;
      if (!job_.deletes && !job_.overwrites) {
        sink_.write({.time = time,
                     .action = Action::append_file,
                     .target = folder_,
                     .size = size,
                     .adds_if_new = true,
                     .is_object = true});
      }
    }
    if (job_.deletes || job_.overwrites) {
      sink_.write({.time = job_.changes.back().time,
                   .action = job_.deletes ? Action::replace_files : Action::overwrite_in_place,
                   .target = folder_,
                   .size = sized > 0 ? std::optional(Bytes{bytes / sized}) : std::nullopt,
                   .is_object = true});
    }
    job_ = {};
  }

  const OpenLog& log_;
  LogSink& sink_;
  Sorter by_folder_;
  std::uint64_t rows_ = 0;
  TargetId folder_ = 0;
  Job job_;
  absl::flat_hash_set<std::uint64_t> existing_;  // Hashes of the keys that the folder holds.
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
  const std::string_view first = first_line_of(opening);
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
  VersionsReader reader(log, sink);
  each_object_version(log.input,
                      [&](const ObjectVersion& version) { sink.account(reader.take(version)); });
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
          .read = read_s3_versions_log,
          .files_may_overlap = true};
}

}  // namespace lakesim
