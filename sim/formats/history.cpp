#include "sim/formats/history.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lakesim {

Version& MetadataFile::fetch() { return table->history->unless_deleted(*this, needed_until); }

History::History(Table& table) : table_(&table), absent_(new Version(Time())) {
  const TableShape& shape = *table.shape;
  const bool starts_empty = table.schema->is_absent && !table.names;
  const std::int64_t files = starts_empty ? 0 : shape.files_per_partition;
  usual_files_ = {files,
                  static_cast<double>(files) * static_cast<double>(shape.file_size.mean().count)};
  live_files_ = files * (table.names ? shape.partitions : 1);
  live_bytes_ = usual_files_.bytes * static_cast<double>(table.names ? shape.partitions : 1);
  absent_->is_absent = true;
}

std::int64_t initial_commits_of(const TableShape& shape) {
  return shape.history.commits.value_or(std::max<std::int64_t>(1, shape.partitions));
}

std::int64_t History::initial_commits() const {
  return live_files_ == 0 ? 0 : initial_commits_of(*table_->shape);
}

History::DataFiles History::files_of(std::uint32_t ordinal) const {
  if (const auto written = written_.find(ordinal); written != written_.end()) {
    return written->second;
  }
  const bool is_initial = !table_->names || ordinal < table_->shape->partitions;
  return is_initial ? usual_files_ : DataFiles();
}

ScanSize History::size_of(std::span<const Stretch> ordinals) const {
  const double partitions = table_->names ? table_->names->count : 1;
  double share = 0;
  for (const auto [begin, end] : ordinals) {
    share += (end - begin) / std::max(1.0, partitions);
  }
  const auto files = static_cast<double>(live_files_);
  const double bytes = std::max(0.0, live_bytes_);
  return {.files = std::llround(std::ceil(files * share)),
          .bytes = bytes * share,
          .largest_file = {std::llround(bytes / std::max(1.0, files))}};
}

void History::commit(const TableCommit& change, Time now) {
  std::int64_t files_removed = 0;
  for (const TableCommit::Part& part : change.parts) {
    DataFiles files = files_of(part.ordinal);
    if (part.removes_files) {
      live_bytes_ -= files.bytes;
      files_removed += std::exchange(files, {}).count;
    }
    written_[part.ordinal] = {files.count + part.files_added, files.bytes + part.bytes_added};
    live_files_ += part.files_added;
    live_bytes_ += part.bytes_added;
  }
  live_files_ -= files_removed;

  const Time needed_until = data_needed_until(now);
  supersede_by(write_snapshot(change, files_removed, now), now);
  for (const Ref<Snapshot>& snapshot : outdated_) {
    if (change.affects_every_query) {
      snapshot->all_outdated_at = std::min(snapshot->all_outdated_at, now);
    }
    for (const TableCommit::Part& part : change.parts) {
      // A snapshot's list of names already tells that it lacks a partition added since.
      if (snapshot->names && !snapshot->names->has(part.ordinal)) {
        continue;
      }
      Snapshot::LaterChange& later = snapshot->later_changes[part.ordinal];
      later.rows_changed_at = std::min(later.rows_changed_at, part.changes_rows ? now : kNever);
      later.files_needed_until =
          std::min(later.files_needed_until, part.removes_files ? needed_until : kNever);
    }
  }
}

void History::drop(Time now) {
  usual_files_ = {};
  written_.clear();
  live_files_ = 0;
  live_bytes_ = 0;
  dropped_at_ = now;
  supersede_by(start_empty(now), now);
  for (const Ref<Snapshot>& snapshot : outdated_) {
    snapshot->all_outdated_at = std::min(snapshot->all_outdated_at, now);
    snapshot->table_dropped_at = now;
  }
  outdated_.clear();
}

void History::supersede_by(Ref<Snapshot> next, Time now) {
  next->names = table_->names;
  current_->superseded_at = now;
  outdated_.push_back(std::exchange(current_, std::move(next)));
  std::erase_if(outdated_, [](const Ref<Snapshot>& each) { return each->use_count() == 1; });
}

Version& History::unless_deleted(Version& content, Time needed_until) {
  return needed_until < metadata_kept_from_ || content.born < dropped_at_ ? *absent_ : content;
}

}  // namespace lakesim
