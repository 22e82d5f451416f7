// Two sorts outside memory find the writes. The first, by key, shows which puts replace an object.
// The second, by folder, groups the changes that one job made.
#include <absl/container/flat_hash_set.h>

#include <chrono>
#include <vector>

#include "io/packed_record.h"
#include "workloads/logs/objects/events_by_key.h"
#include "workloads/logs/objects/object_events.h"

namespace lakesim {
namespace {

// One job changes a folder's files over about this long, at most.
constexpr Duration kLongestJob = std::chrono::minutes(1);

struct FileChange {
  enum class Kind : std::uint8_t {
    created,
    overwritten,
    removed,
    was_there,  // No change: a read shows a file whose put is not in the logs.
  };

  Timestamp time{};
  std::uint64_t key_hash = 0;
  std::int64_t bytes = -1;  // Negative if unknown.
  TargetId folder = 0;
  Kind kind = Kind::created;
};

// By folder, then by time, and then in the logs' order.
SortKey by_folder_and_time(const ObjectEvent& event) {
  constexpr int kLowBits = 34;  // They hold any second of a Timestamp, or any ObjectEvent::order.
  const auto second = std::chrono::floor<std::chrono::seconds>(event.time);
  const auto fraction = static_cast<std::uint64_t>((event.time - second).count());
  return {(std::int64_t{event.target} << kLowBits) + second.count(),
          (fraction << kLowBits) + event.order()};
}

// Makes writes of the changes to each folder. A job is a run of changes to distinct keys that
// follow each other closely.
class FolderJobs {
 public:
  explicit FolderJobs(LogSink& sink) : sink_(&sink) {}

  // Changes come by folder, and then by time.
  void add(const FileChange& change) {
    using enum FileChange::Kind;
    if (change.folder != folder_) {
      finish();
      folder_ = change.folder;
      is_old_folder_ = false;
    }
    if (change.kind == was_there) {
      is_old_folder_ = true;
      return;
    }
    if (!changes_.empty() && (change.time - changes_.front().time > kLongestJob ||
                              (change.kind != removed && written_.contains(change.key_hash)))) {
      finish();
    }
    changes_.push_back(change);
    removes_ |= change.kind == removed;
    overwrites_ |= change.kind == overwritten;
    if (change.kind != removed) {
      written_.insert(change.key_hash);
    }
  }

  // The lake's overwrite and replacement change all of a folder's files, so a job is one of those.
  void finish() {
    if (removes_ || overwrites_) {
      sink_->write({.time = changes_.back().time,
                    .action = removes_ ? Action::replace_files : Action::overwrite_in_place,
                    .target = folder_,
                    .size = mean_size(),
                    .is_object = true});
    } else {
      for (const FileChange& change : changes_) {
        sink_->write({.time = change.time,
                      .action = Action::append_file,
                      .target = folder_,
                      .size = change.bytes < 0 ? std::nullopt : std::optional(Bytes{change.bytes}),
                      .adds_if_new = !is_old_folder_,
                      .is_object = true});
      }
    }
    changes_.clear();
    written_.clear();
    removes_ = overwrites_ = false;
  }

 private:
  std::optional<Bytes> mean_size() const {
    double bytes = 0;
    double files = 0;
    for (const FileChange& change : changes_) {
      if (change.kind != FileChange::Kind::removed && change.bytes >= 0) {
        bytes += static_cast<double>(change.bytes);
        ++files;
      }
    }
    return files > 0 ? std::optional(Bytes{static_cast<std::int64_t>(bytes / files)})
                     : std::nullopt;
  }

  LogSink* sink_;
  TargetId folder_ = 0;
  bool is_old_folder_ = false;  // It held files before the logs began.

  // Of the job at hand:
  std::vector<FileChange> changes_;
  absl::flat_hash_set<std::uint64_t> written_;
  bool removes_ = false;
  bool overwrites_ = false;
};

}  // namespace

void claim_object_writes(const EventStore& store, LogSink& sink) {
  EventsByKey by_key;
  store.objects->each([&](const ObjectEvent& event, std::string_view /*key*/) {
    if (!event.is_listing()) {
      by_key.add(event, {});
    }
  });

  Sorter by_folder;
  std::vector<Word> record;
  std::optional<ObjectEvent> previous;
  by_key.drain([&](const ObjectEvent& event, std::string_view /*key*/) {
    using enum FileChange::Kind;
    const auto sort_later = [&](FileChange::Kind kind) {
      const FileChange change{event.time, event.key_hash, event.bytes, event.target, kind};
      by_folder.add(by_folder_and_time(event), pack_record(change, {}, record));
    };
    const bool is_first = !previous || !is_same_object(*previous, event);
    const bool exists = !is_first && previous->operation != ObjectOperation::remove;
    if (event.is_commit) {
      if (event.operation == ObjectOperation::put) {
        sink.write({.time = event.time,
                    .action = Action::commit_snapshot,
                    .target = event.target,
                    .is_object = true});
      }
    } else if (event.operation == ObjectOperation::put) {
      sort_later(exists ? overwritten : created);
    } else if (event.operation == ObjectOperation::remove) {
      sort_later(removed);
    } else if (is_first) {
      sort_later(was_there);
    } else {
      return;  // A read in the second of a delete may have come before it.
    }
    previous = event;
  });

  FolderJobs jobs(sink);
  by_folder.drain(
      [&](SortKey /*rank*/, Words change) { jobs.add(unpack_record<FileChange>(change).first); });
  jobs.finish();
}

}  // namespace lakesim
