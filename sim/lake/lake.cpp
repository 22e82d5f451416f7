#include "sim/lake/lake.h"

#include <fmt/format.h>

#include <algorithm>

namespace lakesim {

Lake::Lake(const Workload& workload, RandomKey key)
    : workload_(&workload),
      key_(key),
      spare_keys_(workload.catalog().groups().size()),
      table_keys_(workload.catalog().size()) {}

Lake::~Lake() {
  // A directory looks at its table as it goes.
  partitions_.clear();
  for (const auto& table : tables_) {
    table->schema.reset();
    table->snapshots.clear();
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
  if (const auto count = static_cast<std::uint32_t>(entry.shape->partitions); count > 0) {
    table.names = new Names(Time());
    table.names->ordinals = {{0, count}};
    table.names->count = table.names->next_ordinal = count;
  } else if (entry.is_partitioned()) {
    table.names = new Names(Time());
  } else {
    table.schema->location = new_directory(table, Time(), key_.with(id));
  }
  if (workload_->reach_of_streams(entry.group).commits_snapshots ||
      (entry.logged != nullptr && entry.logged->has_snapshots)) {
    table.schema->snapshot = table.snapshots.emplace_back(new Snapshot(Time()));
  }
  return table;
}

Table& Lake::table_of(Tier tier, LakeKey key) {
  if (tier == Tier::files) {
    return *directories_[key]->table;
  }
  return *tables_[tier == Tier::partitions ? partitions_[key].table : key];
}

std::size_t Lake::key_count(Tier tier) const {
  if (tier == Tier::files) {
    return directories_.size();
  }
  return tier == Tier::partitions ? partitions_.size() : tables_.size();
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
  partitions_[key] = {.table = table.key, .ordinal = ordinal, .label = *label};
  return key;
}

std::string Lake::partition_name(LakeKey key) const {
  const Partition& partition = partitions_[key];
  return partition.label == Partition::kUnnamed
             ? fmt::format("p{:07}", partition.ordinal)
             : tables_[partition.table]->logged->partition_names[partition.label];
}

Directory* Lake::location_of(LakeKey key) {
  Partition& partition = partitions_[key];
  if (!partition.location && !partition.dropped) {
    Table& table = *tables_[partition.table];
    partition.location = new_directory(table, table.time_added(partition.ordinal),
                                       key_.with(table.id).with(partition.ordinal));
  }
  return partition.location.get();
}

Directory& Lake::directory_under(Directory& location, Snapshot* snapshot) {
  if (snapshot == nullptr) {
    return location;
  }
  Snapshot::Files& files = snapshot->by_location[location.key];
  if (!files.directory) {
    const Time born = std::max(location.born, snapshot->born);
    files = {&location,
             new_directory(*location.table, born, location.content.with(snapshot->content.bits))};
    if (snapshot->deleted ||
        (location.current && location.current->state == Listing::State::deleted)) {
      files.directory->current = new Listing(born);
      files.directory->current->state = Listing::State::deleted;
    }
  }
  return *files.directory;
}

Listing& Lake::listing_of(Directory& directory) {
  if (!directory.current) {
    Listing& listing = *(directory.current = new Listing(directory.born));
    const TableShape& shape = *directory.table->shape;
    const std::int64_t distinct = shape.file_size.is_constant() ? 1 : shape.files_per_partition;
    for (std::int64_t i = 0; i < distinct; ++i) {
      const Bytes size = file_of(directory, listing, i).version.size;
      listing.size.bytes += static_cast<double>(size.count);
      listing.size.largest_file = std::max(listing.size.largest_file, size);
    }
    listing.size.files = shape.files_per_partition;
    listing.size.bytes *= static_cast<double>(listing.size.files) / static_cast<double>(distinct);
  }
  return *directory.current;
}

File Lake::file_of(const Directory& directory, const Listing& listing, std::size_t index) const {
  if (listing.files) {
    return (*listing.files)[index];
  }
  const TableShape& shape = *directory.table->shape;
  Random random(directory.content.with(index));
  const FileVersion version =
      version_of_size(shape.layout, shape.file_size.draw(random), shape.row_size, 0);
  return {version, version.rows};
}

Version* Lake::current(Tier tier, LakeKey key) {
  switch (tier) {
    case Tier::schema:
      return tables_[key]->schema.get();
    case Tier::partition_names:
      return tables_[key]->names.get();
    case Tier::partitions:
      return location_of(key);
    case Tier::files:
      break;
  }
  Listing& listing = listing_of(*directories_[key]);
  return listing.state == Listing::State::deleted ? nullptr : &listing;
}

Ref<Directory> Lake::new_directory(Table& table, Time now, RandomKey content) {
  std::vector<LakeKey>& spare = spare_keys_[table.group];
  if (spare.empty()) {
    spare.push_back(static_cast<LakeKey>(directories_.size()));
    directories_.push_back(nullptr);
    retired_.reserve(directories_.capacity());  // A destructor must not need memory.
  }
  Ref<Directory> directory = new Directory(now, table, spare.back(), content);
  directories_[spare.back()] = directory.get();
  spare.pop_back();
  return directory;
}

void Lake::retire(const Directory& directory) {
  directories_[directory.key] = nullptr;
  retired_.push_back({directory.key, directory.table->group});
}

}  // namespace lakesim
