#include "sim/formats/committer.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace lakesim {
namespace {

// The size of file that a compaction aims at: Iceberg's default.
constexpr double kCompactedFileBytes = 512 << 20;

// Iceberg's pointer is in the metastore. Delta commits in the object store alone.
Author committing(const Event& write, const Table& table) {
  return {.seed = write.key,
          .action = write.style->action,
          .tells_metastore = table.history->pointer().first == Tier::schema,
          .is_engine = write.style->own};
}

bool is_written_by_trino(const Table& table) {
  return table.shape->history.written_by == HistorySettings::Writer::trino;
}

TableCommit::Part files_written(const Event& write, const Table& table, std::uint32_t ordinal,
                                std::int64_t files) {
  const Bytes each =
      write.file_size ? *write.file_size : write.style->drawn_size(table.shape->file_size).mean();
  return {.ordinal = ordinal,
          .files_added = files,
          .bytes_added = static_cast<double>(files) * static_cast<double>(each.count)};
}

}  // namespace

void Committer::apply(const Event& write, Table& table) {
  if (write.commit_goes_on) {
    unfinished_[write.commit].push_back(write);
  } else if (auto earlier = unfinished_.extract(write.commit)) {
    earlier.mapped().push_back(write);
    commit(earlier.mapped(), table);
  } else {
    commit({&write, 1}, table);
  }
}

void Committer::commit(std::span<const Event> writes, Table& table) {
  TableCommit change;
  const Event* first = nullptr;  // Of the writes that `change` has.
  for (const Event& write : writes) {
    if (first != nullptr && is_about_whole_table(write.style->action)) {
      publish(table, std::exchange(change, {}), committing(*std::exchange(first, nullptr), table));
    }
    if (change_table(write, table)) {
      first = first != nullptr ? first : &write;
      add_changes(write, table, change);
    }
  }
  if (first != nullptr) {
    publish(table, change, committing(*first, table));
  }
}

// Drops, creates or cleans up the table, if the write does. Returns whether it also needs a commit.
bool Committer::change_table(const Event& write, Table& table) {
  const Action action = write.style->action;
  const Author author = committing(write, table);
  if (!table.schema->is_absent &&
      (action == Action::drop_table || action == Action::create_table)) {
    drop_table(table, author);
  }
  if (table.schema->is_absent && action != Action::drop_table) {
    create_table(write, table);
  }
  if (action == Action::drop_table || action == Action::create_table) {
    editor_->finish_write(table, std::nullopt, author);
    return false;
  }
  if (action == Action::expire_snapshots) {
    table.history->clean_up(kernel_->now() - write.style->kept_for(table.format), kernel_->now());
    return table.format != TableFormat::delta || !is_written_by_trino(table);
  }
  return true;
}

void Committer::publish(Table& table, const TableCommit& change, const Author& author) {
  editor_->commit(table, change, author);
  editor_->finish_write(table, std::nullopt, author);
}

void Committer::drop_table(Table& table, const Author& author) {
  editor_->drop_table(table, {author.seed, Action::drop_table, true, author.is_engine});
}

void Committer::create_table(const Event& write, Table& table) {
  const bool was_dropped = table.names_when_dropped != nullptr;
  const bool log_adds_partitions = table.logged != nullptr && table.logged->gains_partitions;
  const Author author{write.key, Action::create_table, true, write.style->own};
  editor_->create_table(table, !log_adds_partitions, author);
  TableCommit first;
  const std::int64_t files = table.shape->files_per_partition;
  if (!table.names) {
    first.parts.push_back(files_written(write, table, 0, files));
  } else if (was_dropped) {
    for (const Stretch ordinals : table.names->ordinals) {
      for (std::uint32_t ordinal = ordinals.begin; ordinal < ordinals.end; ++ordinal) {
        first.parts.push_back(files_written(write, table, ordinal, files));
      }
    }
  }
  editor_->commit(table, first, author);
}

std::vector<std::uint32_t> Committer::chosen_ordinals(const Event& write, Table& table) const {
  if (!table.names) {
    return {0};
  }
  if (write.partition) {
    const auto ordinal = lake_->ordinal_in(*table.names, table, *write.partition);
    return ordinal ? std::vector{*ordinal} : std::vector<std::uint32_t>();
  }
  std::vector<Stretch> chosen;
  static const Selection kAll;
  const bool takes_all = write.style->action == Action::compact && !write.style->select;
  const Selection& selection = takes_all ? kAll : write.style->selection();
  selection.choose(table.names->count, write.key, chosen);
  table.names->to_ordinals(chosen);
  std::vector<std::uint32_t> ordinals;
  for (const auto [begin, end] : chosen) {
    for (std::uint32_t ordinal = begin; ordinal < end; ++ordinal) {
      ordinals.push_back(ordinal);
    }
  }
  return ordinals;
}

void Committer::add_changes(const Event& write, Table& table, TableCommit& change) {
  const Action action = write.style->action;
  if (action == Action::alter_schema || action == Action::expire_snapshots) {
    change.affects_every_query |= action == Action::alter_schema;
    return;
  }
  const std::vector<std::uint32_t> ordinals = chosen_ordinals(write, table);
  const std::int64_t usual_files = table.shape->files_per_partition;
  if (action == Action::compact) {
    compact(table, ordinals, change);
    return;
  }
  const bool adds_partition =
      table.names && action != Action::drop_partition &&
      (ordinals.empty() || (action == Action::add_partition && !write.partition));
  if (adds_partition) {
    const LakeKey added = editor_->add_partition(table, write.partition, committing(write, table));
    change.parts.push_back(
        files_written(write, table, lake_->partition(added).ordinal, usual_files));
    return;
  }
  // A log that does not say which partitions a commit changed leaves every answer in doubt.
  if (action == Action::commit_snapshot && table.logged != nullptr && !write.partition &&
      !write.style->select) {
    change.affects_every_query = true;
  }
  change.affects_every_query |= write.style->outdates_every_query;
  // Files are never changed in place, so every kind of overwrite replaces them. A commit of no
  // stated kind is an append, unless it has a `retention` for the files that it replaces.
  const bool appends = action == Action::append_file || action == Action::add_partition ||
                       (action == Action::commit_snapshot && write.style->retention == kNever);
  for (const std::uint32_t ordinal : ordinals) {
    const std::int64_t files = action == Action::drop_partition ? 0
                               : action == Action::append_file  ? 1
                                                                : usual_files;
    change.parts.push_back(files_written(write, table, ordinal, files));
    change.parts.back().removes_files = !appends;
    if (action == Action::drop_partition && table.names) {
      editor_->drop_partition(lake_->partition_key(table, ordinal), committing(write, table));
    }
  }
}

// Rewrites the partitions that would then have fewer files. If there are none it rewrites the
// newest, since a compaction that was logged or asked for did change something.
void Committer::compact(Table& table, const std::vector<std::uint32_t>& ordinals,
                        TableCommit& change) const {
  const std::size_t before = change.parts.size();
  const bool rewrites_all = is_written_by_trino(table);
  change.wants_checkpoint = rewrites_all;
  for (const std::uint32_t ordinal : ordinals) {
    const History::DataFiles files = table.history->files_of(ordinal);
    const std::int64_t fewer =
        std::clamp<std::int64_t>(std::llround(std::ceil(files.bytes / kCompactedFileBytes)), 1,
                                 std::max<std::int64_t>(1, files.count));
    if (rewrites_all || fewer < files.count ||
        (ordinal == ordinals.back() && change.parts.size() == before)) {
      change.parts.push_back({.ordinal = ordinal,
                              .files_added = fewer,
                              .bytes_added = files.bytes,
                              .removes_files = true,
                              .changes_rows = false});
    }
  }
}

void Committer::drop_partition(const Event& write, Table& table, std::uint32_t ordinal) {
  Author author = committing(write, table);
  author.action = Action::drop_partition;
  editor_->drop_partition(lake_->partition_key(table, ordinal), author);
  publish(table, {.parts = {{.ordinal = ordinal, .removes_files = true}}}, author);
}

void Committer::clean_up_before(Table& table, Time written_at) {
  table.history->clean_up(written_at, kernel_->now());
}

}  // namespace lakesim
