#include "sim/lake/lake.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/formats/history.h"
#include "sim/formats/table_formats.h"

namespace lakesim {

namespace {

// Numbered resources that nothing refers to are kept until there are this many, so that a cache
// still knows a key that it has seen before.
constexpr std::size_t kSpareResources = 1 << 16;

// A file of a Delta log that nothing refers to is never asked for again, so few are kept.
constexpr std::size_t kSpareLogFiles = 1 << 10;

Ref<Version> absent_since(Time when) {
  Ref<Version> absence = new Version(when);
  absence->is_absent = true;
  return absence;
}

}  // namespace

Table::Table() = default;
Table::~Table() = default;

Lake::Lake(const Workload& workload, RandomKey seed)
    : workload_(&workload),
      seed_(seed),
      resource_keys_(workload.catalog().groups().size()),
      by_id_(workload.catalog().size()),
      absent_for_good_(absent_since(Time())) {}

Lake::~Lake() {
  // A resource looks at its table as it is destroyed, so the tables must go last.
  resource_keys_.close();
  numbered_.clear();
  partitions_.clear();
  for (const auto& table : tables_) {
    table->schema.reset();
    table->all_names.reset();
    table->history.reset();
  }
}

Table& Lake::first_touch(TableId id) {
  const Catalog::Table entry = workload_->catalog().table(id);
  Table& table = *tables_.emplace_back(std::make_unique<Table>());
  by_id_[id] = &table;
  table.key = static_cast<LakeKey>(tables_.size() - 1);
  table.id = id;
  table.group = static_cast<std::uint16_t>(entry.group);
  table.shape = entry.shape;
  table.file_format = entry.shape->layout.format;
  table.logged = entry.logged;
  const auto count = static_cast<std::uint32_t>(entry.shape->partitions);
  table.initial_named = {count - (entry.logged != nullptr ? entry.logged->initial_partitions : 0),
                         count};
  table.first_timed = count;
  table.partitions.table = table.key;
  table.partitions.first = count;
  table.lake = this;
  table.schema = new Schema(Time());
  table.schema->is_absent = entry.logged != nullptr && !entry.logged->exists_at_start;
  if (entry.is_partitioned()) {
    table.all_names = new NameList(table);
    table.names = new Names(Time());
    table.names->count = table.names->next_ordinal = count;
    if (count > 0) {
      table.names->ordinals = {{0, count}};
    }
    // The window starts with all the partitions that a log names.
    if (table.initial_named.begin < count) {
      partition_index_.places_of(table.partitions, table.initial_named);
    }
  } else {
    table.schema->location = new Directory(Time(), table, 0, seed_.with(id));
  }
  table.format = workload_->format_of(entry);
  if (const auto make_history = definition_of(table.format).make_history) {
    table.history = make_history(table);
    if (table.history->pointer().first == Tier::schema) {
      table.schema->snapshot = &table.history->current();
    }
  }
  return table;
}

Version& Lake::current(Tier tier, LakeKey key) {
  if (names_resources(tier)) {
    return resource_keys_.resource(tier, key).fetch();
  }
  if (tier == Tier::schema) {
    return *tables_[key]->schema;
  }
  if (Directory* location = location_of(key)) {
    return *location;
  }
  const auto absence = absences_.find(key);
  return absence != absences_.end() ? *absence->second : *absent_for_good_;
}

Table& Lake::table_of(Tier tier, LakeKey key) {
  if (names_resources(tier)) {
    return *resource_keys_.resource(tier, key).table;
  }
  return *tables_[tier == Tier::partitions ? partitions_[key].table : key];
}

Ref<Resource>& Lake::numbered_slot(const Table& table, Tier tier, std::uint64_t number) {
  const std::size_t spare = tier == Tier::metadata_files ? kSpareLogFiles : kSpareResources;
  if (numbered_.size() > 2 * numbered_in_use_ + spare) {
    // They are released in a fixed order, since that decides which keys are reused next.
    std::vector<ResourceName> unused;
    for (const auto& [name, resource] : numbered_) {
      if (resource->use_count() == 1) {
        unused.push_back(name);
      }
    }
    std::ranges::sort(unused);
    for (const ResourceName& name : unused) {
      numbered_.erase(name);
    }
    numbered_in_use_ = numbered_.size();
  }
  return numbered_[{table.key, tier, number}];
}

std::optional<LakeKey> Lake::key_about(Tier tier, Table& table, std::optional<LakeKey> partition) {
  if (!names_resources(tier)) {
    return tier == Tier::partitions ? partition
           : partition              ? std::nullopt
                                    : std::optional(table.key);
  }
  if (tier == Tier::files) {
    const Ref<Directory>& location =
        partition ? partitions_[*partition].location : table.schema->location;
    return location ? std::optional(location->key) : std::nullopt;
  }
  const auto known =
      numbered_.find({table.key, tier, partition ? partitions_[*partition].serial : kWholeTable});
  return known != numbered_.end() ? std::optional(known->second->key) : std::nullopt;
}

LakeKey Lake::new_partition(const Table& table, std::uint32_t ordinal) {
  auto key = static_cast<LakeKey>(partitions_.size());
  if (spare_partition_keys_.empty()) {
    partitions_.emplace_back();
  } else {
    key = spare_partition_keys_.back();
    spare_partition_keys_.pop_back();
  }
  Partition& partition = partitions_[key];
  partition = {.table = table.key, .ordinal = ordinal, .serial = partitions_made_++};
  if (table.initial_named.begin <= ordinal && ordinal < table.initial_named.end) {
    set_label(key, ordinal - table.initial_named.begin);
  }
  // An outdated list of names can lead here after the partition went with its table.
  if (table.names_when_dropped && !table.names->has(ordinal)) {
    partition.dropped = true;
    absences_[key] = absent_since(table.names->born);
  }
  return key;
}

// Only the keys of unnamed partitions are reused, so a label never needs to be removed.
void Lake::set_label(LakeKey key, PartitionLabel label) {
  if (key >= labels_.size()) {
    labels_.resize(key + 1, Partition::kUnnamed);
  }
  labels_[key] = label;
}

void Lake::partition_keys(Table& table, std::span<const Stretch> ordinals,
                          std::vector<LakeKey>& keys) {
  for (auto [begin, end] : ordinals) {
    while (begin < end) {
      for (LakeKey& key : partition_index_.places_of(table.partitions, {begin, end})) {
        if (key == PartitionIndex::kUntouched) {
          key = new_partition(table, begin);
        }
        keys.push_back(key);
        ++begin;
      }
    }
  }
}

std::vector<LakeKey> Lake::partitions_in_use(const Table& table, const Names& names) const {
  std::vector<LakeKey> keys;
  for (const auto [begin, end] : names.ordinals) {
    for (std::uint32_t ordinal = begin; ordinal < end; ++ordinal) {
      const LakeKey key = partition_index_.find(table.partitions, ordinal);
      if (key != PartitionIndex::kUntouched && !partitions_[key].dropped) {
        keys.push_back(key);
      }
    }
  }
  return keys;
}

std::optional<std::uint32_t> Lake::later_ordinal_in(const Names& names, const Table& table,
                                                    PartitionLabel label) const {
  const auto added = added_again_.find({table.key, label});
  if (added == added_again_.end()) {
    return std::nullopt;
  }
  // Only the last one that is older than the list can be in it.
  const auto* after = std::ranges::lower_bound(added->second, names.next_ordinal);
  return after != added->second.begin() && names.has(after[-1]) ? std::optional(after[-1])
                                                                : std::nullopt;
}

LakeKey Lake::enrol(Table& table, std::uint32_t ordinal, std::optional<PartitionLabel> label) {
  if (!label) {
    return partition_key(table, ordinal);
  }
  if (first_ordinal(table, *label) != Table::kNotAdded) {
    added_again_[{table.key, *label}].push_back(ordinal);
  } else {
    SmallVector<std::uint32_t>& added = table.first_added_as;
    const std::size_t place = *label - table.logged->initial_partitions;
    added.resize(std::max(added.size(), place + 1), Table::kNotAdded);
    added[place] = ordinal;
  }
  const LakeKey key = partition_key(table, first_ordinal(table, *label));
  partition_index_.place_of(table.partitions, ordinal) = key;
  partitions_[key].ordinal = ordinal;
  set_label(key, *label);
  return key;
}

void Lake::mark_dropped(LakeKey key, bool may_return, Time now) {
  Partition& partition = partitions_[key];
  location_of(key)->superseded_at = now;
  partition.dropped = true;
  if (may_return) {
    absences_[key] = absent_since(now);
  } else {
    partition.location.reset();
    dropped_.add({key, partition.table, partition.ordinal, now});
  }
}

void Lake::mark_returned(LakeKey key, Time now) {
  Partition& partition = partitions_[key];
  partition.dropped = false;
  if (partition.location) {  // Whoever still holds this location is right again.
    partition.location->superseded_at = kNever;
  }
  if (const auto absence = absences_.extract(key)) {
    absence.mapped()->superseded_at = now;
  }
}

std::vector<LakeKey> Lake::free_dropped_partitions(
    const std::function<bool(const DroppedPartitions::Dropped&)>& is_in_use) {
  std::vector<LakeKey> keys;
  for (const DroppedPartitions::Dropped& dropped : dropped_.search(is_in_use)) {
    Table& table = *tables_[dropped.table];
    partition_index_.erase(table.partitions, dropped.ordinal);
    forget_old_times(table);
    keys.push_back(dropped.key);
  }
  spare_partition_keys_.insert(spare_partition_keys_.end(), keys.begin(), keys.end());
  return keys;
}

// No one can ask when a partition was added if it is older than those of every list in use.
void Lake::forget_old_times(Table& table) {
  const Names* oldest = dropped_.oldest_outdated_names(table.key);
  const Names& names = oldest != nullptr ? *oldest : *table.names;
  if (table.names_when_dropped) {  // Its partitions may come back.
    return;
  }
  const std::uint32_t needed = names.count > 0 ? names.ordinals.front().begin : names.next_ordinal;
  partition_index_.move_on(table.partitions, needed);
  if (needed > table.first_timed + table.added_at.size() / 2) {
    table.added_at.erase(table.added_at.begin(),
                         table.added_at.begin() + (needed - table.first_timed));
    table.first_timed = needed;
  }
}

std::string Lake::partition_name(LakeKey key) const {
  const Partition& partition = partitions_[key];
  return label_of(key) == Partition::kUnnamed
             ? fmt::format("p{:07}", partition.ordinal)
             : tables_[partition.table]->logged->partition_names[label_of(key)];
}

Directory* Lake::first_location(LakeKey key) {
  Partition& partition = partitions_[key];
  Table& table = *tables_[partition.table];
  partition.location = new Directory(table.time_added(partition.ordinal), table, partition.ordinal,
                                     seed_.with(table.id).with(partition.ordinal),
                                     std::exchange(partition.reserved_location_key, kNoLakeKey));
  partition.location->first_location_of = key;
  return partition.location.get();
}

void Lake::free_idle_locations() {
  for (const LakeKey key : maybe_idle_) {
    Partition& partition = partitions_[key];
    const Directory* location = partition.location.get();
    if (location != nullptr && location->use_count() == 1 && !location->current &&
        !location->writing && location->first_location_of == key) {
      partition.reserved_location_key = location->key;
      resource_keys_.reserve(*location);
      partition.location.reset();
    }
  }
  maybe_idle_.clear();
}

}  // namespace lakesim
