#include "sim/formats/delta_history.h"

#include <algorithm>
#include <utility>

namespace lakesim {
namespace {

// docs/table-formats.md gives the source of these sizes.
Bytes commit_size(std::int64_t columns, std::int64_t actions) {
  return {std::max<std::int64_t>(1, actions) * (525 + 65 * columns / 2)};
}

Bytes checkpoint_size(std::int64_t columns, std::int64_t files) {
  return {20'000 + files * (168 + 20 * columns)};
}

}  // namespace

Version& LogPath::fetch() { return table->history->unless_deleted(*content, needed_until); }

DeltaHistory::DeltaHistory(Table& table) : History(table), folder_(new LogFolder(table)) {
  const std::int64_t last = initial_commits() - 1;
  const std::int64_t every = table.shape->history.checkpoint_every.count;
  auto log = std::make_shared<Log>();
  if (last >= every) {
    version_ = checkpoint_ = last - last % every;
    log->push_back(write_file(true, live_files_, Time()));
  }
  while (version_ < last) {
    ++version_;
    log->push_back(write_file(false, table.shape->files_per_partition, Time()));
  }
  current_ = snapshot_of(log, Time());
  current_->names = table.names;
}

Ref<LogPath> DeltaHistory::write_file(bool is_checkpoint, std::int64_t actions, Time now) {
  const std::int64_t columns = table_->shape->history.columns;
  Ref<LogPath> path = &table_->lake->numbered<LogPath>(*table_, Tier::metadata_files, version_);
  path->content = new Version(now);
  path->size = is_checkpoint ? checkpoint_size(columns, actions) : commit_size(columns, actions);
  path->needed_until = kNever;
  return path;
}

Ref<Snapshot> DeltaHistory::write_snapshot(const TableCommit& change, std::int64_t files_removed,
                                           Time now) {
  std::shared_ptr<Log> log = current_->as<DeltaSnapshot>().shared_log;
  ++version_;
  if (change.wants_checkpoint || version_ - std::max<std::int64_t>(checkpoint_, 0) >=
                                     table_->shape->history.checkpoint_every.count) {
    checkpoint_ = version_;
    // No reader opens this version's commit, for the checkpoint has it. Old log files now go.
    for (const Ref<LogPath>& path : *log) {
      path->needed_until = now;
    }
    if (const Duration retention = table_->shape->history.log_retention; retention != kNever) {
      metadata_kept_from_ = now - retention + Duration(1);
    }
    return snapshot_of(std::make_shared<Log>(1, write_file(true, live_files_, now)), now);
  }
  std::int64_t actions = files_removed;
  for (const TableCommit::Part& part : change.parts) {
    actions += part.files_added;
  }
  log->push_back(write_file(false, actions, now));
  return snapshot_of(log, now);
}

Ref<Snapshot> DeltaHistory::start_empty(Time now) {
  version_ = checkpoint_ = -1;
  created_at_ = now;
  return snapshot_of(std::make_shared<Log>(), now);
}

Ref<Snapshot> DeltaHistory::snapshot_of(std::shared_ptr<Log> log, Time now) const {
  const Ref<DeltaSnapshot> snapshot = new DeltaSnapshot(now);
  snapshot->listed = log->size();
  snapshot->shared_log = std::move(log);
  snapshot->version = version_;
  snapshot->checkpoint = checkpoint_;
  snapshot->live_files_size = checkpoint_size(table_->shape->history.columns, live_files_);
  snapshot->table_created_at = created_at_;
  return snapshot;
}

// VACUUM deletes the data files that were removed from the table by the cutoff, and no log files.
void DeltaHistory::clean_up(Time cutoff, Time /*now*/) {
  data_kept_from_ = std::max(data_kept_from_, cutoff + Duration(1));
}

}  // namespace lakesim
