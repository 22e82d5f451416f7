// The log that Spark writes for a Delta table with its default settings: a file for each commit,
// and now and then a checkpoint that sums up all before it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/formats/history.h"

namespace lakesim {

// A path in `_delta_log`. A table that is dropped and made again writes new files under its old
// paths, so here the key and its value are two objects.
struct LogPath : Resource {
  explicit LogPath(Table& owner) : Resource(Time(), owner, Tier::metadata_files) {}

  Version& fetch() override;
  std::int64_t items_in(const Version& /*value*/) const override { return size.count; }

  Ref<Version> content;
  Bytes size;
  Time needed_until = kNever;  // When a later checkpoint was written.
};

// As the value of the log's listing, it is what that listing showed.
struct DeltaSnapshot : Snapshot {
  using Snapshot::Snapshot;

  // The newest checkpoint, if there is one, and each later commit.
  std::span<const Ref<LogPath>> log_files() const { return std::span(*shared_log).first(listed); }

  std::shared_ptr<std::vector<Ref<LogPath>>> shared_log;  // Until the next checkpoint.
  std::size_t listed = 0;
  std::int64_t version = -1;     // -1 before the first commit.
  std::int64_t checkpoint = -1;  // The version of the newest, or -1 if there is none.
  Bytes live_files_size;         // Of the list of its data files, as a checkpoint holds it.
  Time table_created_at{};
};

// The folder `_delta_log`, as a key in the tier `files`.
struct LogFolder : Resource {
  explicit LogFolder(Table& owner) : Resource(Time(), owner, Tier::files) {}

  Version& fetch() override { return table->history->current(); }
  std::int64_t items_in(const Version& value) const override {
    return static_cast<std::int64_t>(value.as<DeltaSnapshot>().listed);
  }
};

// The table's list of data files, for an engine that caches that and not the log files themselves.
struct LiveFiles : Resource {
  explicit LiveFiles(Table& owner) : Resource(Time(), owner, Tier::metadata_files) {}

  Version& fetch() override { return table->history->current(); }
  std::int64_t items_in(const Version& value) const override {
    return value.as<DeltaSnapshot>().live_files_size.count;
  }
};

class DeltaHistory final : public History {
 public:
  explicit DeltaHistory(Table& table);

  void clean_up(Time cutoff, Time now) override;
  std::pair<Tier, LakeKey> pointer() const override { return {Tier::files, folder_->key}; }

 private:
  using Log = std::vector<Ref<LogPath>>;

  Ref<Snapshot> write_snapshot(const TableCommit& change, std::int64_t files_removed,
                               Time now) override;
  Ref<Snapshot> start_empty(Time now) override;
  Time data_needed_until(Time now) const override { return now; }

  Ref<LogPath> write_file(bool is_checkpoint, std::int64_t actions, Time now);
  Ref<Snapshot> snapshot_of(std::shared_ptr<Log> log, Time now) const;

  Ref<LogFolder> folder_;
  std::int64_t version_ = -1;
  std::int64_t checkpoint_ = -1;
  Time created_at_{};
};

}  // namespace lakesim
