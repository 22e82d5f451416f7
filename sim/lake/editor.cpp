#include "sim/lake/editor.h"

#include <algorithm>
#include <utility>

namespace lakesim {

Schema& LakeEditor::alter_schema(Table& table, const Author& author) {
  const Ref<Schema> old = std::exchange(table.schema, new Schema(kernel_->now()));
  old->superseded_at = kernel_->now();
  table.schema->location = old->location;
  table.schema->snapshot = old->snapshot;
  on_change_({Tier::schema, table.key, author});
  return *table.schema;
}

Names& LakeEditor::alter_names(Table& table, const Author& author) {
  const Ref<Names> old = std::exchange(table.names, new Names(kernel_->now()));
  old->superseded_at = kernel_->now();
  table.names->ordinals = old->ordinals;
  table.names->count = old->count;
  table.names->next_ordinal = old->next_ordinal;
  on_change_({Tier::partition_names, table.key, author});
  return *table.names;
}

LakeKey LakeEditor::add_partition(Table& table, std::optional<PartitionLabel> label,
                                  const Author& author) {
  Names& names = alter_names(table, author);
  const std::uint32_t ordinal = names.next_ordinal++;
  if (names.ordinals.empty() || names.ordinals.back().end != ordinal) {
    names.ordinals.push_back({ordinal, ordinal});
  }
  ++names.ordinals.back().end;
  ++names.count;
  table.added_at.push_back(kernel_->now());
  return lake_->enrol(table, ordinal, label);
}

void LakeEditor::drop_partition(LakeKey key, const Author& author) {
  const Ref<Directory> location = lake_->location_of(key);
  Partition& partition = lake_->partition(key);
  Names& names = alter_names(*location->table, author);
  auto* stretch = std::ranges::partition_point(
      names.ordinals, [&](Stretch each) { return each.end <= partition.ordinal; });
  const Stretch after{partition.ordinal + 1, std::exchange(stretch->end, partition.ordinal)};
  stretch = stretch->begin == stretch->end ? names.ordinals.erase(stretch) : stretch + 1;
  if (after.begin < after.end) {
    names.ordinals.insert(stretch, after);
  }
  --names.count;

  partition.dropped = true;
  partition.location.reset();
  location->superseded_at = kernel_->now();
  on_change_({Tier::partitions, key, author});
  delete_location(*location, author);
}

void LakeEditor::relocate(Table& table, std::optional<LakeKey> partition, Ref<Directory> location,
                          const Author& author) {
  if (!partition) {
    alter_schema(table, author).location = std::move(location);
    return;
  }
  lake_->location_of(*partition)->superseded_at = kernel_->now();
  lake_->partition(*partition).location = std::move(location);
  on_change_({Tier::partitions, *partition, author});
}

void LakeEditor::commit_snapshot(Table& table, const Author& author) {
  if (table.snapshots.size() > 2 * table.snapshots_in_use) {
    std::erase_if(table.snapshots,
                  [](const Ref<Snapshot>& each) { return each->use_count() == 1; });
    table.snapshots_in_use = table.snapshots.size();
  }
  const Ref<Snapshot>& next = table.snapshots.emplace_back(new Snapshot(kernel_->now()));
  next->content = author.key;
  alter_schema(table, author).snapshot = next;
}

void LakeEditor::upload(Directory& directory, const Upload& upload, const Author& author) {
  const Listing& old = lake_->listing_of(directory);
  const std::size_t kept = upload.anew ? 0 : old.size.files;
  const Ref<Listing> next = new Listing(kernel_->now());
  next->state = upload.state;
  next->rows_missing = upload.rows_missing;
  next->unfinished_since =
      old.state == Listing::State::whole || upload.anew ? next->born : old.unfinished_since;
  next->generation = old.generation + (upload.anew ? 1 : 0);

  const bool appends = !upload.anew && upload.first == kept && old.files;
  next->files = appends ? old.files : std::make_shared<std::vector<File>>();
  next->size = appends ? old.size : ScanSize();
  std::vector<File>& files = *next->files;
  if (!appends) {
    files.reserve(std::max(kept, upload.first + upload.files.size()));
  }
  for (std::size_t i = files.size(); i < std::max(kept, upload.first + upload.files.size()); ++i) {
    const bool is_new = i - upload.first < upload.files.size();
    files.push_back(is_new ? upload.files[i - upload.first] : lake_->file_of(directory, old, i));
    ++next->size.files;
    next->size.bytes += static_cast<double>(files.back().version.size.count);
    next->size.largest_file = std::max(next->size.largest_file, files.back().version.size);
  }
  replace_listing(directory, next, !upload.anew && files.size() == kept, author);
}

void LakeEditor::append(Directory& directory, const File& file, const Author& author) {
  const Listing& old = lake_->listing_of(directory);
  upload(directory,
         {{&file, 1}, static_cast<std::size_t>(old.size.files), false, old.state, old.rows_missing},
         author);
}

void LakeEditor::delete_files(Directory& directory, const Author& author) {
  const Listing& old = lake_->listing_of(directory);
  if (old.state != Listing::State::deleted) {
    const Ref<Listing> next = new Listing(kernel_->now());
    next->state = Listing::State::deleted;
    next->generation = old.generation + 1;
    replace_listing(directory, next, false, author);
  }
}

void LakeEditor::delete_location(Directory& location, const Author& author) {
  delete_files(location, author);
  for (const Ref<Snapshot>& snapshot : location.table->snapshots) {
    if (const auto files = snapshot->by_location.find(location.key);
        files != snapshot->by_location.end()) {
      delete_files(*files->second.directory, author);
    }
  }
}

void LakeEditor::delete_snapshot(Snapshot& snapshot, const Author& author) {
  snapshot.deleted = true;
  for (const auto& [key, files] : snapshot.by_location) {
    delete_files(*files.directory, author);
  }
}

void LakeEditor::replace_listing(Directory& directory, Ref<Listing> next, bool same_names,
                                 const Author& author) {
  const Time now = kernel_->now();
  Ref<Listing> old = std::exchange(directory.current, std::move(next));
  old->superseded_at = now;
  if (same_names) {
    if (!old->same_names) {
      old->same_names = new Version(old->born);
    }
    directory.current->same_names = old->same_names;
  } else if (old->same_names) {
    old->same_names->superseded_at = now;
  }
  if (history_ > Duration::zero()) {
    if (!directory.writing) {
      directory.writing = std::make_unique<Directory::Writing>();
    }
    std::vector<Ref<Listing>>& past = directory.writing->past;
    past.erase(past.begin(), std::ranges::partition_point(past, [&](const Ref<Listing>& each) {
                 return each->superseded_at < now - history_;
               }));
    past.push_back(std::move(old));
  }
  on_change_({Tier::files, directory.key, author});
}

}  // namespace lakesim
