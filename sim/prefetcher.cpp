#include "sim/prefetcher.h"

#include <algorithm>

#include "base/prefetch.h"
#include "sim/planning/query.h"

namespace lakesim {
namespace {

// A table that was in one of this many batches before is taken to be at hand still.
constexpr std::uint32_t kBatchesAtHand = 8;

// The waits for the many partitions of one query overlap without help.
constexpr std::uint32_t kMostPartitionsOfVisit = 32;

}  // namespace

Prefetcher::Prefetcher(World& world)
    : world_(&world), node_(world.nodes.size() == 1 ? &world.nodes.front() : nullptr) {}

void Prefetcher::prepare_for(std::span<const Event> events) {
  ++batch_;
  fetch_tables(events);
  fetch_rest_of_tables();
  fetch_versions();
  fetch_partition_keys();
  fetch_partitions();
  fetch_directories();
  fetch_listings();
  fetch_cached_values();
}

void Prefetcher::will_look_up(Tier tier, LakeKey key) {
  if (node_ != nullptr) {
    node_->prefetch_record(tier, key);
    looked_up_[tier].push_back(key);
  }
}

void Prefetcher::fetch_tables(std::span<const Event> events) {
  tables_.clear();
  directories_.clear();
  const auto add = [&](const Event& event, const TableRead* read, TableId id) {
    if (Table* table = world_->lake.touched_table(id)) {
      prefetch_item(table->last_append);
      prefetch_item(table->use.disturbing);
      prefetch_item(table->last_prefetched);
      tables_.push_back({&event, read, table});
    }
  };
  for (const Event& event : events) {
    if (event.is_write()) {
      add(event, nullptr, event.table);
    }
    for (const TableRead& read : event.reads) {
      add(event, &read, read.table);
    }
  }
}

// Also takes out the visits that need little more.
void Prefetcher::fetch_rest_of_tables() {
  std::erase_if(tables_, [&](const TableVisit& visit) {
    Table& table = *visit.table;
    if (visit.read != nullptr) {
      if (batch_ - std::exchange(table.last_prefetched, batch_) < kBatchesAtHand) {
        return true;
      }
    } else if (table.last_append.is_repeated_by(*visit.event)) {
      prefetch_whole(*table.last_append.directory);
      directories_.push_back({table.last_append.directory, false});
      return true;
    }
    prefetch_whole(table);
    return false;
  });
}

void Prefetcher::fetch_versions() {
  for (const auto& [event, read, table] : tables_) {
    prefetch_whole(*table->schema);
    prefetch_item(table->shape->files_per_partition);
    prefetch_item(table->shape->row_size);
    if (table->names) {
      prefetch_whole(*table->names);
      if (!table->first_added_as.empty()) {
        prefetch_item(table->first_added_as.back());
      }
    }
    if (read != nullptr) {
      will_look_up(Tier::schema, table->key);
      world_->lake.prefetch_key(Tier::schema, table->key);
      if (table->names) {
        prefetch_whole(*table->all_names);
      }
    }
  }
}

void Prefetcher::fetch_partition_keys() {
  partitions_.clear();
  for (const TableVisit& visit : tables_) {
    const Table& table = *visit.table;
    if (table.format != TableFormat::hive) {
      continue;
    }
    if (!table.names) {
      prefetch_whole(*table.schema->location);
      directories_.push_back({table.schema->location.get(), visit.read != nullptr});
      continue;
    }
    if (visit.read != nullptr) {
      will_look_up(Tier::partition_names, table.all_names->key);
      world_->lake.prefetch_key(Tier::partition_names, table.all_names->key);
    }
    choose_partitions(visit);
  }
}

// It goes by the table's true names, which are nearly always the ones that the query is served.
void Prefetcher::choose_partitions(const TableVisit& visit) {
  const auto& [event, read, table] = visit;
  const std::size_t first = partitions_.size();
  const auto add = [&](std::uint32_t ordinal) {
    world_->lake.partition_index().prefetch(visit.table->partitions, ordinal);
    partitions_.push_back({visit.table, ordinal, 0, visit.read != nullptr});
  };

  const std::span<const PartitionLabel> named = read != nullptr ? read->named
                                                : event->partition
                                                    ? std::span(&*event->partition, 1)
                                                    : std::span<const PartitionLabel>();
  if (!named.empty()) {
    for (const PartitionLabel label :
         named.first(std::min<std::size_t>(named.size(), kMostPartitionsOfVisit))) {
      add(Lake::first_ordinal(*table, label));
    }
    return;
  }

  if (read != nullptr) {
    const auto part = static_cast<std::size_t>(read - event->reads.data());
    read->select->choose(table->names->count, selection_seed(event->key, part), chosen_);
  } else {
    event->style->selection().choose(table->names->count, event->key, chosen_);
  }
  table->names->to_ordinals(chosen_);
  for (const auto [begin, end] : chosen_) {
    for (std::uint32_t ordinal = begin;
         ordinal < end && partitions_.size() - first < kMostPartitionsOfVisit; ++ordinal) {
      add(ordinal);
    }
  }
}

void Prefetcher::fetch_partitions() {
  std::size_t touched = 0;
  for (PartitionVisit visit : partitions_) {
    visit.key = world_->lake.partition_index().find(visit.table->partitions, visit.ordinal);
    if (visit.key != PartitionIndex::kUntouched) {
      world_->lake.prefetch_key(Tier::partitions, visit.key);
      if (visit.is_read) {
        will_look_up(Tier::partitions, visit.key);
      }
      partitions_[touched++] = visit;
    }
  }
  partitions_.resize(touched);
}

void Prefetcher::fetch_directories() {
  for (const PartitionVisit& visit : partitions_) {
    const Partition& partition = world_->lake.partition(visit.key);
    if (const Directory* directory = partition.location.get()) {
      prefetch_whole(*directory);
      directories_.push_back({directory, visit.is_read});
    } else if (partition.reserved_location_key != kNoLakeKey && visit.is_read) {
      will_look_up(Tier::files, partition.reserved_location_key);
      world_->lake.prefetch_key(Tier::files, partition.reserved_location_key);
    }
  }
}

void Prefetcher::fetch_listings() {
  for (const auto [directory, is_read] : directories_) {
    if (directory->current) {
      prefetch_whole(*directory->current);
    }
    if (is_read) {
      will_look_up(Tier::files, directory->key);
      world_->lake.prefetch_key(Tier::files, directory->key);
    } else if (directory->writing) {
      prefetch_item(*directory->writing);
    }
  }
}

void Prefetcher::fetch_cached_values() {
  for (const Tier tier : kHiveTiers) {
    if (!looked_up_[tier].empty()) {
      node_->prefetch_entries(tier, looked_up_[tier]);
      looked_up_[tier].clear();
    }
  }
}

}  // namespace lakesim
