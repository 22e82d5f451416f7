#include "sim/lake/writer.h"

#include <algorithm>

namespace lakesim {
namespace {

// A write of more files than this commits them in this many groups.
constexpr std::size_t kMostCommits = 100;

const Drawn<Duration> kAtOnce;

Author author_of(const Event& write) {
  const Action action = write.style->action;
  return {.seed = write.key,
          .action = action,
          .tells_metastore = action != Action::overwrite_in_place,
          .is_engine = write.style->own || action == Action::refresh_table};
}

// For what the metastore does not hear of: files that appear or are cleaned up in storage.
Author unannounced(const Event& write) {
  Author author = author_of(write);
  author.tells_metastore = false;
  return author;
}

// For a change to the metastore, whatever the write does otherwise.
Author announced_as(Action action, const Event& write) {
  return {
      .seed = write.key, .action = action, .tells_metastore = true, .is_engine = write.style->own};
}

Duration draw_for(const Event& write, std::string_view purpose, const Drawn<Duration>& length) {
  Random random(length.is_constant() ? RandomKey() : write.key.with(purpose));
  return length.draw(random);
}

bool has_only_usual_files(const Listing& listing) {
  return listing.rewrites == 0 && !listing.files;
}

void keep_busy(Directory& directory, Time until) {
  if (!directory.writing) {
    directory.writing = std::make_unique<Directory::Writing>();
  }
  directory.writing->busy_until = std::max(directory.writing->busy_until, until);
}

}  // namespace

template <auto Method>
Writer::Step& Writer::later(const Event& write, Duration delay) {
  Step& step = steps_.take();
  step.write = write;
  kernel_->schedule<Method>(kernel_->now() + delay, Phase::write, this, step.number);
  return step;
}

void Writer::finish(Step& step) {
  step.directory.reset();
  step.committed_at.reset();
  steps_.give_back(step);
}

void Writer::start(const Event& write) {
  const Table& table = lake_->table(write.table);
  if (table.last_append.is_repeated_by(write) &&
      has_only_usual_files(*table.last_append.directory->current)) {
    editor_->append_usual_file(*table.last_append.directory, author_of(write));
    return;
  }

  const Duration takes = draw_for(write, "takes", write.style->takes);
  const bool is_commit = table.history != nullptr;
  if ((is_commit || write.style->commit == Commit::atomic) && takes > Duration::zero()) {
    if (!is_commit) {
      withdraw_markers(write, takes);
    }
    later<&Writer::become_visible>(write, takes);
  } else {
    apply(write);
  }
}

// A write is under way in the locations that it will change, though none of it can be seen yet.
void Writer::withdraw_markers(const Event& write, Duration takes) {
  const Action action = write.style->action;
  if (action != Action::overwrite_in_place && action != Action::replace_files &&
      action != Action::append_file) {
    return;
  }
  Table& table = lake_->table(write.table);
  const auto withdraw = [&](Directory& location) { keep_busy(location, kernel_->now() + takes); };
  if (!table.names) {
    withdraw(*table.schema->location);
  } else if (write.partition ? lake_->ordinal_in(*table.names, table, *write.partition).has_value()
                             : table.names->count > 0) {
    for (const LakeKey partition : chosen_partitions(write, table)) {
      withdraw(*lake_->location_of(partition));
    }
  }
}

void Writer::become_visible(std::uint64_t step) {
  apply(steps_[step].write);
  finish(steps_[step]);
}

void Writer::apply(const Event& write) {
  Table& table = lake_->table(write.table);
  const Action action = write.style->action;
  const bool exists = !table.schema->is_absent;
  if (table.history && action != Action::refresh_table) {
    commit(write, table);
    return;
  }
  if (action == Action::drop_table || action == Action::create_table) {
    if (exists) {
      editor_->drop_table(table, author_of(write));
    }
    if (action == Action::create_table) {
      create_table(write, table);
    }
  } else if (action != Action::refresh_table) {
    if (!exists) {  // A table that is written must have been made again.
      create_table(write, table);
    }
    if (action != Action::alter_schema) {
      change_data(write, table);
      return;
    }
    editor_->alter_schema(table, author_of(write));
  }
  editor_->finish_write(table, std::nullopt, author_of(write));
}

void Writer::commit(const Event& write, Table& table) {
  if (const Duration retention = write.style->retention; retention != kNever) {
    if (write.style->action != Action::add_partition) {
      later<&Writer::expire_retained>(write, retention).committed_at = kernel_->now();
    } else if (table.names && table.names->count > 0) {
      later<&Writer::expire_retained>(write, retention).ordinal =
          table.names->ordinals.back().end - 1;
    }
  }
  committer_.apply(write, table);
}

void Writer::create_table(const Event& write, Table& table) {
  const bool log_adds_partitions = table.logged != nullptr && table.logged->gains_partitions;
  const Author author = announced_as(Action::create_table, write);
  for (const Ref<Directory>& location :
       editor_->create_table(table, !log_adds_partitions, author)) {
    Directory& directory = *location;
    if (directory.listing().is_absent) {
      const std::span<const File> files =
          new_files_.draw(write, directory, nullptr, 0, table.shape->files_per_partition);
      editor_->upload(directory, {.files = files, .anew = true}, author);
    }
  }
}

void Writer::change_data(const Event& write, Table& table) {
  const Action action = write.style->action;
  if (!table.names) {
    if (action != Action::add_partition && action != Action::drop_partition) {
      change_files(write, table, std::nullopt);
      editor_->finish_write(table, std::nullopt, author_of(write));
    }
    return;
  }
  const std::optional<std::uint32_t> named =
      write.partition ? lake_->ordinal_in(*table.names, table, *write.partition) : std::nullopt;
  const bool is_missing =
      write.partition ? !named : action == Action::add_partition || table.names->count == 0;
  if (is_missing && action != Action::drop_partition) {
    add_partition(write, table);
  }
  if (is_missing || action == Action::add_partition) {
    return;
  }
  if (named) {
    change_partition(write, table, lake_->partition_key(table, *named));
    return;
  }
  for (const LakeKey partition : chosen_partitions(write, table)) {
    change_partition(write, table, partition);
  }
}

void Writer::change_partition(const Event& write, Table& table, LakeKey partition) {
  if (write.style->action == Action::drop_partition) {
    editor_->drop_partition(partition, author_of(write));
  } else {
    change_files(write, table, partition);
  }
  editor_->finish_write(table, partition, author_of(write));
}

std::vector<LakeKey> Writer::chosen_partitions(const Event& write, Table& table) {
  if (write.partition) {
    return {lake_->partition_key(table, *lake_->ordinal_in(*table.names, table, *write.partition))};
  }
  std::vector<Stretch> chosen;
  write.style->selection().choose(table.names->count, write.key, chosen);
  table.names->to_ordinals(chosen);
  std::vector<LakeKey> keys;
  lake_->partition_keys(table, chosen, keys);
  return keys;
}

void Writer::add_partition(const Event& write, Table& table) {
  const WriteStyle& style = *write.style;
  Directory* follows = nullptr;
  if (table.names->count > 0) {
    const std::uint32_t newest = table.names->ordinals.back().end - 1;
    if (style.file_size && !style.file_size->drawn) {
      follows = lake_->location_of(lake_->partition_key(table, newest));
    }
    if (style.action == Action::add_partition && style.retention != kNever) {
      later<&Writer::expire_retained>(write, style.retention).ordinal = newest;
    }
  }
  const Author author = announced_as(Action::add_partition, write);
  const LakeKey added = editor_->add_partition(table, write.partition, author);
  // A new directory's usual files need not be made until they are listed.
  const bool was_there_before = lake_->partition(added).location != nullptr;
  if (was_there_before || write.file_size || style.file_size || style.row_size ||
      style.disturbs_readers()) {
    Directory& directory = *lake_->location_of(added);
    write_files(write, directory,
                new_files_.draw(write, directory, follows, 0, table.shape->files_per_partition),
                true);
  }
  editor_->finish_write(table, added, author);
}

void Writer::append_file(const Event& write, Directory& directory) {
  const Listing& listing = directory.listing();
  if (has_only_usual_files(listing) && writes_usual_files(write, *directory.table->shape)) {
    editor_->append_usual_file(directory, author_of(write));
    const WriteStyle& style = *write.style;
    if (!style.own && !style.select && style.takes == kAtOnce) {  // So nothing else comes of it.
      directory.table->last_append = {&style, write.partition, &directory};
    }
    return;
  }
  const std::span<const File> files = new_files_.draw(
      write, directory, &directory, static_cast<std::size_t>(listing.size.files), 1);
  if (listing.state != Listing::State::files_missing) {
    editor_->append(directory, files.front(), author_of(write));
    return;
  }

  // The files that are still to come have the next places in the listing.
  Step& step = later<&Writer::upload>(write, directory.writing->busy_until - kernel_->now());
  step.directory = &directory;
  step.generation = listing.generation;
  step.files.assign(files.begin(), files.end());
}

void Writer::change_files(const Event& write, Table& table, std::optional<LakeKey> partition) {
  Directory& before = partition ? *lake_->location_of(*partition) : *table.schema->location;
  const Action action = write.style->action;
  if (action == Action::append_file) {
    append_file(write, before);
    return;
  }

  const auto held = static_cast<std::size_t>(before.listing().size.files);
  const bool anew = action != Action::overwrite_in_place;
  const auto write_into = [&](Directory& target) {
    const std::size_t count = anew ? table.shape->files_per_partition : held;
    write_files(write, target, new_files_.draw(write, target, &before, 0, count), anew);
  };
  if (action != Action::move_partition) {
    write_into(before);
    return;
  }

  const Ref<Directory> left = &before;
  const Ref<Directory> moved =
      new Directory(kernel_->now(), table, left->ordinal, left->content.with(write.key.bits));
  editor_->relocate(table, partition, moved, author_of(write));
  if (write.style->retention != kNever) {
    later<&Writer::expire_retained>(write, write.style->retention).directory = left;
  }
  write_into(*moved);
}

void Writer::write_files(const Event& write, Directory& directory, std::span<const File> files,
                         bool anew) {
  using State = Listing::State;
  const WriteStyle& style = *write.style;
  if (style.commit == Commit::atomic && !style.intermediate) {
    editor_->upload(directory, {.files = files, .anew = anew}, author_of(write));
    return;
  }
  const std::vector<File> first_output =
      style.intermediate
          ? first_output_of(files, directory.table->shape->layout, style.intermediate->rows)
          : std::vector(files.begin(), files.end());
  const State at_end = style.intermediate ? State::intermediate : State::whole;
  const auto upload_later = [&](Duration delay, std::span<const File> part,
                                LakeEditor::Upload how) {
    Step& step = later<&Writer::upload>(write, delay);
    step.directory = &directory;
    step.generation = directory.listing().generation;
    step.files.assign(part.begin(), part.end());
    step.upload = how;
  };

  Duration ends{};
  if (style.commit == Commit::atomic) {
    editor_->upload(directory, {.files = first_output, .anew = anew, .state = at_end},
                    unannounced(write));
  } else {
    if (anew) {
      editor_->upload(directory, {{}, 0, true, State::files_missing, rows_in(files)},
                      unannounced(write));
    }
    ends = draw_for(write, "takes", style.takes);
    const std::size_t commits = std::min(files.size(), kMostCommits);
    for (std::size_t i = 0; i < commits; ++i) {
      const std::size_t first = files.size() * i / commits;
      const std::size_t end = files.size() * (i + 1) / commits;
      const State midway = anew ? State::files_missing : State::half_replaced;
      upload_later(ends - ends / commits * (commits - 1 - i),
                   std::span(first_output).subspan(first, end - first),
                   {{},
                    first,
                    false,
                    end == files.size() ? at_end : midway,
                    anew ? rows_in(files.subspan(end)) : 0});
    }
  }
  if (style.intermediate) {
    ends += draw_for(write, "lasts", style.intermediate->lasts);
    upload_later(ends, files, {});
  }
  keep_busy(directory, kernel_->now() + ends);
}

void Writer::upload(std::uint64_t number) {
  Step& step = steps_[number];
  const bool still_wanted = step.directory->current->generation == step.generation;
  if (still_wanted && step.write.style->action == Action::append_file) {
    editor_->append(*step.directory, step.files.front(), author_of(step.write));
  } else if (still_wanted) {
    step.upload.files = step.files;
    const bool is_last = step.upload.state == Listing::State::whole;
    const bool announces = is_last && step.write.style->action == Action::replace_files;
    editor_->upload(*step.directory, step.upload,
                    announces ? author_of(step.write) : unannounced(step.write));
  }
  finish(step);
}

void Writer::expire_retained(std::uint64_t number) {
  Step& step = steps_[number];
  Table& table = lake_->table(step.write.table);
  if (step.committed_at) {
    committer_.clean_up_before(table, *step.committed_at);
  } else if (step.directory) {
    editor_->delete_files(*step.directory, unannounced(step.write));
  } else if (table.history && table.names->has(step.ordinal)) {
    committer_.drop_partition(step.write, table, step.ordinal);
  } else if (table.names->has(step.ordinal)) {
    const Author author = announced_as(Action::drop_partition, step.write);
    const LakeKey partition = lake_->partition_key(table, step.ordinal);
    editor_->drop_partition(partition, author);
    editor_->finish_write(table, partition, author);
  }
  finish(step);
}

}  // namespace lakesim
