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
      table_keys_(workload.catalog().size()),
      absent_for_good_(absent_since(Time())) {}

Lake::~Lake() {
  // A resource looks at its table as it is destroyed, so the tables must go last.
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
  table_keys_[id] = static_cast<std::uint32_t>(tables_.size());
  table.key = table_keys_[id] - 1;
  table.id = id;
  table.group = entry.group;
  table.shape = entry.shape;
  table.logged = entry.logged;
  table.lake = this;
  table.schema = new Schema(Time());
  table.schema->is_absent = entry.logged != nullptr && !entry.logged->exists_at_start;
  if (entry.is_partitioned()) {
    const auto count = static_cast<std::uint32_t>(entry.shape->partitions);
    table.all_names = new NameList(table);
    table.names = new Names(Time());
    table.names->count = table.names->next_ordinal = count;
    if (count > 0) {
      table.names->ordinals = {{0, count}};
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
  if (numbered_.size() > 2 * numbered_in_use_ + kSpareResources) {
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
  const auto known = numbered_.find({table.key, tier, partition ? *partition : kWholeTable});
  return known != numbered_.end() ? std::optional(known->second->key) : std::nullopt;
}

std::uint32_t* Lake::page_of(Table& table, std::uint32_t ordinal) {
  const std::uint32_t page = ordinal / kPageSize;
  if (page >= table.pages.size()) {
    table.pages.resize(page + 1);
  }
  if (table.pages[page] == 0) {
    partition_keys_.resize(partition_keys_.size() + kPageSize);
    table.pages[page] = static_cast<std::uint32_t>(partition_keys_.size() / kPageSize);
  }
  return &partition_keys_[std::size_t{table.pages[page] - 1} * kPageSize];
}

LakeKey Lake::new_partition(const Table& table, std::uint32_t ordinal) {
  Partition& partition =
      partitions_.emplace_back(Partition{.table = table.key, .ordinal = ordinal});
  const std::int64_t unnamed =
      table.shape->partitions - (table.logged != nullptr ? table.logged->initial_partitions : 0);
  if (ordinal >= unnamed && ordinal < table.shape->partitions) {
    partition.label = static_cast<PartitionLabel>(ordinal - unnamed);
  }
  // An outdated list of names can lead here after the partition went with its table.
  partition.dropped = table.names_when_dropped && !table.names->has(ordinal);
  if (partition.dropped) {
    absences_[static_cast<LakeKey>(partitions_.size() - 1)] = absent_since(table.names->born);
  }
  return static_cast<LakeKey>(partitions_.size() - 1);
}

void Lake::partition_keys(Table& table, Stretch ordinals, std::vector<LakeKey>& keys) {
  const std::size_t before = keys.size();
  keys.resize(before + ordinals.end - ordinals.begin);
  LakeKey* key = keys.data() + before;
  for (std::uint32_t ordinal = ordinals.begin; ordinal < ordinals.end;) {
    std::uint32_t* page = page_of(table, ordinal);
    const std::uint32_t stop = std::min(ordinals.end, (ordinal / kPageSize + 1) * kPageSize);
    for (; ordinal < stop; ++ordinal) {
      std::uint32_t& known = page[ordinal % kPageSize];
      if (known == 0) {
        known = new_partition(table, ordinal) + 1;
      }
      *key++ = known - 1;
    }
  }
}

LakeKey Lake::partition_key(Table& table, std::uint32_t ordinal) {
  std::uint32_t& known = page_of(table, ordinal)[ordinal % kPageSize];
  if (known == 0) {
    known = new_partition(table, ordinal) + 1;
  }
  return known - 1;
}

std::vector<LakeKey> Lake::partitions_in_use(const Table& table) const {
  std::vector<LakeKey> keys;
  for (std::uint32_t page = 0; page < table.pages.size(); ++page) {
    for (std::uint32_t i = 0; table.pages[page] != 0 && i < kPageSize; ++i) {
      const std::uint32_t known =
          partition_keys_[(table.pages[page] - 1) * std::size_t{kPageSize} + i];
      // A name that was added again is found under its former ordinals too.
      if (known != 0 && !partitions_[known - 1].dropped &&
          partitions_[known - 1].ordinal == page * kPageSize + i) {
        keys.push_back(known - 1);
      }
    }
  }
  return keys;
}

std::optional<std::uint32_t> Lake::initial_ordinal(const Table& table, PartitionLabel label) {
  if (label >= table.logged->initial_partitions) {
    return std::nullopt;
  }
  return table.shape->partitions - table.logged->initial_partitions + label;
}

std::optional<std::uint32_t> Lake::ordinal_in(const Names& names, const Table& table,
                                              PartitionLabel label) const {
  if (const auto initial = initial_ordinal(table, label); initial && names.has(*initial)) {
    return initial;
  }
  const auto added = added_names_.find({table.key, label});
  if (added == added_names_.end()) {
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
  Ordinals& earlier = added_names_[{table.key, *label}];
  const auto former = earlier.empty() ? initial_ordinal(table, *label) : earlier.back();
  const LakeKey key = partition_key(table, former.value_or(ordinal));
  page_of(table, ordinal)[ordinal % kPageSize] = key + 1;
  earlier.push_back(ordinal);
  partitions_[key].ordinal = ordinal;
  partitions_[key].label = *label;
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

std::string Lake::partition_name(LakeKey key) const {
  const Partition& partition = partitions_[key];
  return partition.label == Partition::kUnnamed
             ? fmt::format("p{:07}", partition.ordinal)
             : tables_[partition.table]->logged->partition_names[partition.label];
}

Directory* Lake::location_of(LakeKey key) {
  Partition& partition = partitions_[key];
  if (partition.dropped) {
    return nullptr;
  }
  if (!partition.location) {
    Table& table = *tables_[partition.table];
    partition.location =
        new Directory(table.time_added(partition.ordinal), table, partition.ordinal,
                      seed_.with(table.id).with(partition.ordinal));
  }
  return partition.location.get();
}

}  // namespace lakesim
