// The history of an Iceberg or Delta table: a sequence of commits, each of which gives a new
// snapshot. This is what the two formats share. Each adds the metadata files that it writes.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sim/lake/lake.h"

namespace lakesim {

// An object that describes a table and never changes once it is written. It is both a key in the
// tier `metadata_files` and that key's value, until a clean-up deletes it.
struct MetadataFile : Resource {
  MetadataFile(Time written, Table& owner, Bytes length)
      : Resource(written, owner, Tier::metadata_files), size(length) {}

  Version& fetch() override;
  std::int64_t items_in(const Version& /*value*/) const override { return size.count; }

  Bytes size;
  Time needed_until = kNever;  // A clean-up of what is older than this deletes it.
};

// The table as one commit left it.
struct Snapshot : Version {
  // What has happened to a partition since.
  struct LaterChange {
    Time rows_changed_at = kNever;
    Time files_needed_until = kNever;  // Set once the files that it had then are replaced.
  };

  using Version::Version;

  // The size of what an engine keeps with the table's pointer, if it keeps its metadata there.
  virtual Bytes metadata_size() const { return {}; }

  Ref<Names> names;  // Null if the table is unpartitioned.

  // These are kept up to date for as long as a cache or a query refers to the snapshot. An
  // unpartitioned table counts as the partition with ordinal 0.
  absl::flat_hash_map<std::uint32_t, LaterChange> later_changes;
  Time all_outdated_at = kNever;  // Since when it is wrong for every query.
  Time table_dropped_at = kNever;
};

// What one commit does.
struct TableCommit {
  struct Part {
    std::uint32_t ordinal = 0;
    std::int64_t files_added = 0;
    double bytes_added = 0;
    bool removes_files = false;  // All that the partition had.
    bool changes_rows = true;
  };

  std::vector<Part> parts;
  bool affects_every_query = false;  // As a change of schema does.
  bool wants_checkpoint = false;
};

// How many commits a table of this shape has had at time 0, unless it starts empty.
std::int64_t initial_commits_of(const TableShape& shape);

class History {
 public:
  struct DataFiles {
    std::int64_t count = 0;
    double bytes = 0;
  };

  explicit History(Table& table);
  virtual ~History() = default;

  // Builds with assertions check that T is the table's format.
  template <class T>
  T& as() {
    return *boost::polymorphic_downcast<T*>(this);
  }

  Snapshot& current() const { return *current_; }
  DataFiles files_of(std::uint32_t ordinal) const;

  // The size of a scan of these partitions, were each of the table's present mean size.
  ScanSize size_of(std::span<const Stretch> ordinals) const;

  // Makes a new snapshot, with the table's present partition names, the current one.
  void commit(const TableCommit& change, Time now);

  // Deletes the files that only snapshots older than `cutoff` need. It is not itself a commit.
  virtual void clean_up(Time cutoff, Time now) = 0;

  // Deletes all of the table's files, and starts an empty history under the same paths.
  void drop(Time now);

  // Whether a clean-up has deleted the data files that were needed until this time.
  bool has_deleted_data(Time needed_until) const { return needed_until < data_kept_from_; }

  // What a GET returns for a metadata file that is needed until this time.
  Version& unless_deleted(Version& content, Time needed_until);

  // The key whose value a commit supersedes.
  virtual std::pair<Tier, LakeKey> pointer() const = 0;

 protected:
  // Writes the metadata files of a commit. `files_removed` counts the data files that it removes.
  virtual Ref<Snapshot> write_snapshot(const TableCommit& change, std::int64_t files_removed,
                                       Time now) = 0;
  virtual Ref<Snapshot> start_empty(Time now) = 0;

  // For the data files that a commit at `now` removes.
  virtual Time data_needed_until(Time now) const = 0;

  // How many commits the table has had at time 0.
  std::int64_t initial_commits() const;

  Table* table_;
  Ref<Snapshot> current_;
  std::int64_t live_files_;
  double live_bytes_;

  // A file that was needed only until before these times has been deleted.
  Time data_kept_from_ = Time::min();
  Time metadata_kept_from_ = Time::min();

 private:
  void supersede_by(Ref<Snapshot> next, Time now);

  DataFiles usual_files_;                                  // Of each partition at time 0.
  absl::flat_hash_map<std::uint32_t, DataFiles> written_;  // By ordinal, where that has changed.
  std::vector<Ref<Snapshot>> outdated_;                    // Those that are still referred to.
  Time dropped_at_ = Time::min();
  Ref<Version> absent_;
};

}  // namespace lakesim
