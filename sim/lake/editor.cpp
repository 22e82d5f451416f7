#include "sim/lake/editor.h"

#include <algorithm>
#include <utility>

#include "sim/formats/history.h"

namespace lakesim {
namespace {

void count_file(ScanSize& size, Bytes length) {
  ++size.files;
  size.bytes += static_cast<double>(length.count);
  size.largest_file = std::max(size.largest_file, length);
}

void add_file(Listing& listing, const File& file, const TableShape& shape) {
  listing.files->push_back(file, shape);
  count_file(listing.size, file.version.size);
}

}  // namespace

void LakeEditor::finish_write(Table& table, std::optional<LakeKey> partition,
                              const Author& author) {
  if (author.is_engine) {
    listener_->on_own_write(table, partition, author);
  }
}

Schema& LakeEditor::alter_schema(Table& table, const Author& author) {
  table.last_append = {};
  const Ref<Schema> old = std::exchange(table.schema, new Schema(kernel_->now()));
  old->superseded_at = kernel_->now();
  table.schema->location = old->location;
  table.schema->snapshot = old->snapshot;
  listener_->on_change(Tier::schema, table.key, author);
  return *table.schema;
}

Names& LakeEditor::alter_names(Table& table, const Author& author) {
  table.last_append = {};
  if (table.names->use_count() ==
      1) {  // Nothing else needs the old list, so it need not be copied.
    table.names->born = kernel_->now();
  } else {
    Ref<Names> old = std::exchange(table.names, new Names(kernel_->now()));
    old->superseded_at = kernel_->now();
    table.names->ordinals = old->ordinals;
    table.names->count = old->count;
    table.names->next_ordinal = old->next_ordinal;
    lake_->dropped_partitions().add_outdated_names(table.key, std::move(old));
  }
  listener_->on_change(Tier::partition_names, table.all_names->key, author);
  return *table.names;
}

void LakeEditor::drop_table(Table& table, const Author& author) {
  if (table.names) {
    table.names_when_dropped = table.names;
    Names& names = alter_names(table, author);
    names.ordinals.clear();
    names.count = 0;
    for (const LakeKey partition : lake_->partitions_in_use(table, *table.names_when_dropped)) {
      remove_partition(partition, true, author);
    }
  } else {
    delete_files(*table.schema->location, author);
  }
  if (table.history) {
    table.history->drop(kernel_->now());
    move_pointer(table, author);
  }
  alter_schema(table, author).is_absent = true;
}

std::vector<Ref<Directory>> LakeEditor::create_table(Table& table, bool with_partitions,
                                                     const Author& author) {
  const Schema& schema = alter_schema(table, author);
  if (!table.names) {
    return {schema.location};
  }
  std::vector<Ref<Directory>> emptied;
  if (with_partitions && table.names_when_dropped) {
    Names& names = alter_names(table, author);
    names.ordinals = table.names_when_dropped->ordinals;
    names.count = table.names_when_dropped->count;
    std::vector<LakeKey> partitions;
    lake_->partition_keys(table, names.ordinals, partitions);
    for (const LakeKey partition : partitions) {
      lake_->mark_returned(partition, kernel_->now());
      listener_->on_change(Tier::partitions, partition, author);
      if (const Ref<Directory>& location = lake_->partition(partition).location) {
        emptied.push_back(location);
      }
    }
  }
  return emptied;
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
  const LakeKey key = lake_->enrol(table, ordinal, label);
  if (lake_->partition(key).dropped) {
    lake_->mark_returned(key, kernel_->now());
    listener_->on_change(Tier::partitions, key, author);
  }
  return key;
}

void LakeEditor::drop_partition(LakeKey key, const Author& author) {
  const Partition& partition = lake_->partition(key);
  Names& names = alter_names(lake_->table_at(partition.table), author);
  auto* stretch = std::ranges::partition_point(
      names.ordinals, [&](Stretch each) { return each.end <= partition.ordinal; });
  const Stretch after{partition.ordinal + 1, std::exchange(stretch->end, partition.ordinal)};
  stretch = stretch->begin == stretch->end ? names.ordinals.erase(stretch) : stretch + 1;
  if (after.begin < after.end) {
    names.ordinals.insert(stretch, after);
  }
  --names.count;
  remove_partition(key, lake_->label_of(key) != Partition::kUnnamed, author);
}

void LakeEditor::remove_partition(LakeKey key, bool may_return, const Author& author) {
  const Ref<Directory> location = lake_->location_of(key);
  lake_->mark_dropped(key, may_return, kernel_->now());
  listener_->on_change(Tier::partitions, key, author);
  delete_files(*location, author);
}

void LakeEditor::relocate(Table& table, std::optional<LakeKey> partition, Ref<Directory> location,
                          const Author& author) {
  if (!partition) {
    alter_schema(table, author).location = std::move(location);
    return;
  }
  table.last_append = {};
  lake_->location_of(*partition)->superseded_at = kernel_->now();
  lake_->partition(*partition).location = std::move(location);
  listener_->on_change(Tier::partitions, *partition, author);
}

void LakeEditor::commit(Table& table, const TableCommit& change, const Author& author) {
  table.history->commit(change, kernel_->now());
  move_pointer(table, author);
}

void LakeEditor::move_pointer(Table& table, const Author& author) {
  const auto [tier, key] = table.history->pointer();
  if (tier == Tier::schema) {
    alter_schema(table, author).snapshot = &table.history->current();
  } else {
    listener_->on_change(tier, key, author);
  }
}

void LakeEditor::upload(Directory& directory, const Upload& upload, const Author& author) {
  const Listing& old = directory.listing();
  const std::size_t kept = upload.anew ? 0 : old.size.files;
  const Ref<Listing> next = new Listing(kernel_->now());
  next->state = upload.state;
  next->rows_missing = upload.rows_missing;
  next->unfinished_since =
      old.state == Listing::State::whole || upload.anew ? next->born : old.unfinished_since;
  next->generation = old.generation + (upload.anew ? 1 : 0);
  next->rewrites = old.rewrites + 1;

  const std::size_t count = std::max(kept, upload.first + upload.files.size());
  if (!upload.anew && upload.first == kept && old.files) {
    next->files = old.files;
    next->size = old.size;
  } else {
    next->files = new FileList(0);
    next->files->reserve(count);
  }
  for (auto i = static_cast<std::size_t>(next->size.files); i < count; ++i) {
    const bool is_new = i - upload.first < upload.files.size();
    add_file(*next, is_new ? upload.files[i - upload.first] : directory.file(old, i),
             *directory.table->shape);
  }
  replace_listing(directory, next, !upload.anew && count == kept, author);
}

template <class AddFile>
void LakeEditor::extend_listing(Directory& directory, const Author& author, AddFile add) {
  Listing& old = directory.listing();

  // If nothing else needs the old listing, which is usual, it can simply become the new one.
  if (old.use_count() == 1 && old.rewrites == 0) {
    old.born = kernel_->now();
    add(old);
    listener_->on_change(Tier::files, directory.key, author);
    return;
  }
  const Ref<Listing> next = new Listing(kernel_->now());
  next->state = old.state;
  next->generation = old.generation;
  next->rewrites = old.rewrites;
  next->size = old.size;
  next->files = old.files;
  next->rows_missing = old.rows_missing;
  next->unfinished_since = old.state == Listing::State::whole ? next->born : old.unfinished_since;
  add(*next);
  replace_listing(directory, next, false, author);
}

void LakeEditor::append(Directory& directory, const File& file, const Author& author) {
  extend_listing(directory, author, [&](Listing& listing) {
    if (!listing.files) {
      listing.files = new FileList(listing.size.files);
    }
    add_file(listing, file, *directory.table->shape);
  });
}

void LakeEditor::append_usual_file(Directory& directory, const Author& author) {
  extend_listing(directory, author,
                 [](Listing& listing) { count_file(listing.size, listing.size.largest_file); });
}

void LakeEditor::delete_files(Directory& directory, const Author& author) {
  const Listing& old = directory.listing();
  if (!old.is_absent) {
    const Ref<Listing> next = new Listing(kernel_->now());
    next->is_absent = true;
    next->generation = old.generation + 1;
    next->rewrites = old.rewrites + 1;
    replace_listing(directory, next, false, author);
  }
}

void LakeEditor::replace_listing(Directory& directory, Ref<Listing> next, bool same_names,
                                 const Author& author) {
  const Time now = kernel_->now();
  Ref<Listing> old = std::exchange(directory.current, std::move(next));
  old->superseded_at = now;
  if (same_names) {
    if (!old->same_names && old->use_count() > 1) {
      old->same_names = new Version(old->born);
    }
    directory.current->same_names = old->same_names;
  } else if (old->same_names) {
    old->same_names->superseded_at = now;
  }
  // While a directory has only been appended to, its past listings cannot affect any read. Nor can
  // they if only the lake refers to it, since every query that reads it will then start later.
  if (history_ > Duration::zero() && directory.current->rewrites > 0 && directory.use_count() > 1) {
    if (!directory.writing) {
      directory.writing = std::make_unique<Directory::Writing>();
    }
    SmallVector<Ref<Listing>>& past = directory.writing->past;
    past.erase(past.begin(), std::ranges::partition_point(past, [&](const Ref<Listing>& each) {
                 return each->superseded_at < now - history_;
               }));
    past.push_back(std::move(old));
  }
  listener_->on_change(Tier::files, directory.key, author);
}

}  // namespace lakesim
