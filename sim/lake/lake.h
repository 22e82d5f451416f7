// The truth: every table, partition and file as it is now. A table, partition or file is computed
// from the seed when it is first needed, so a run's cost follows what it uses and not the size of
// the catalog.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/big_vector.h"
#include "sim/lake/dropped_partitions.h"
#include "sim/lake/partition_index.h"
#include "sim/lake/versions.h"
#include "sim/measuring/measured_use.h"
#include "workloads/tier.h"
#include "workloads/workload.h"

namespace lakesim {

class History;
class Lake;

// A streaming writer appends to one directory again and again, so a table remembers where its last
// append went. It forgets that whenever its schema, its names or a location changes.
struct LastAppend {
  bool is_repeated_by(const Event& write) const {
    return write.style == style && write.partition == partition && !write.file_size;
  }

  const WriteStyle* style = nullptr;
  std::optional<PartitionLabel> partition;
  Directory* directory = nullptr;
};

struct Table : SmallObject {
  static constexpr std::uint32_t kNotAdded = ~std::uint32_t{0};

  Table();
  ~Table();

  // Requires that the partition can still be reached; see DroppedPartitions.
  Time time_added(std::uint32_t ordinal) const {
    return ordinal < first_timed ? Time() : added_at[ordinal - first_timed];
  }

  // What most events touch comes first.
  LastAppend last_append;
  MeasuredUse use;
  Ref<Schema> schema;
  Ref<Names> names;         // Null if it is unpartitioned.
  Ref<NameList> all_names;  // What a look-up of its names with no filter asks for.
  const TableShape* shape = nullptr;
  std::unique_ptr<History> history;  // Null for a Hive table.
  LakeKey key = 0;                   // In the tier `schema`.
  TableId id = 0;
  std::uint16_t group = 0;
  TableFormat format = TableFormat::hive;
  FileFormat file_format = FileFormat::parquet;  // The shape's, kept here for a query to find fast.
  std::uint32_t last_prefetched = 0;             // The number of a batch; see Prefetcher.
  PartitionIndex::Window partitions;

  // The ordinals of the partitions that a log names. Those that are there at time 0 have the first
  // labels, in order. For each later label, this has the ordinal that it was first added with.
  Stretch initial_named{};
  SmallVector<std::uint32_t> first_added_as;

  Lake* lake = nullptr;
  const LoggedTable* logged = nullptr;

  std::uint32_t first_timed = 0;
  absl::InlinedVector<Time, 2> added_at;  // By ordinal, from `first_timed` on.
  Ref<Names> names_when_dropped;          // Null unless it is partitioned and has been dropped.
};

struct Partition {
  static constexpr PartitionLabel kUnnamed = ~PartitionLabel{0};

  // Null while it is not needed. A dropped partition keeps it only if it may come back there.
  Ref<Directory> location;
  LakeKey reserved_location_key = kNoLakeKey;  // If the location has been freed as idle.
  LakeKey table : 31 = 0;
  bool dropped : 1 = false;
  std::uint32_t ordinal = 0;  // A name that is dropped and added again gets a new one.
  std::uint32_t serial = 0;   // Unlike its key, this never goes to another partition.
};

// A key in the tier `schema` names a table, and one in `partitions` a partition. Those are kept in
// flat arrays, as there may be many millions. A key in any other tier names a Resource.
class Lake {
 public:
  // Up to this many, keeping a directory costs less than making it again.
  static constexpr std::size_t kAffordableDirectories = 1 << 17;

  // `workload` must outlive the lake, and the lake every Ref to what it serves.
  Lake(const Workload& workload, RandomKey seed);
  Lake(const Lake&) = delete;
  Lake& operator=(const Lake&) = delete;
  ~Lake();

  Table& table(TableId id) { return by_id_[id] != nullptr ? *by_id_[id] : first_touch(id); }

  Table& table_at(LakeKey key) { return *tables_[key]; }
  std::span<const std::unique_ptr<Table>> tables() const { return tables_; }  // By key.
  Partition& partition(LakeKey key) { return partitions_[key]; }

  // What caches need to know of any key.
  Version& current(Tier tier, LakeKey key);
  Table& table_of(Tier tier, LakeKey key);
  Resource* resource(Tier tier, LakeKey key) {
    return names_resources(tier) ? &resource_keys_.resource(tier, key) : nullptr;
  }
  // One more than the tier's highest key so far.
  std::size_t key_count(Tier tier) const {
    return names_resources(tier)  ? resource_keys_.count(tier)
           : tier == Tier::schema ? tables_.size()
                                  : partitions_.size();
  }
  ResourceKeys& resource_keys() { return resource_keys_; }

  // The table's resource in `tier` that `number` stands for, which is made if there is none. The
  // caller must hold a Ref to it before the next call.
  template <class T>
  T& numbered(Table& table, Tier tier, std::uint64_t number) {
    Ref<Resource>& known = numbered_slot(table, tier, number);
    if (!known) {
      known = new T(table);
    }
    return known->as<T>();
  }

  // The key under which a tier holds something of one partition, or with none, of the table itself.
  std::optional<LakeKey> key_about(Tier tier, Table& table, std::optional<LakeKey> partition);
  static constexpr std::uint64_t kWholeTable = ~std::uint64_t{0};  // As a resource's number.

  // Appends the keys of the partitions that have these ordinals.
  void partition_keys(Table& table, std::span<const Stretch> ordinals, std::vector<LakeKey>& keys);
  void partition_keys(Table& table, Stretch ordinals, std::vector<LakeKey>& keys) {
    partition_keys(table, {&ordinals, 1}, keys);
  }
  LakeKey partition_key(Table& table, std::uint32_t ordinal) {
    LakeKey& key = partition_index_.place_of(table.partitions, ordinal);
    return key != PartitionIndex::kUntouched ? key : key = new_partition(table, ordinal);
  }

  // The partitions in `names` that have been given keys and are not dropped, oldest first.
  std::vector<LakeKey> partitions_in_use(const Table& table, const Names& names) const;

  // The first ordinal that a name from a log has had, or Table::kNotAdded.
  static std::uint32_t first_ordinal(const Table& table, PartitionLabel label) {
    const std::uint32_t initial = table.initial_named.end - table.initial_named.begin;
    if (label < initial) {
      return table.initial_named.begin + label;
    }
    const SmallVector<std::uint32_t>& added = table.first_added_as;
    return label - initial < added.size() ? added[label - initial] : Table::kNotAdded;
  }

  // The ordinal under which a list holds a name from a log.
  std::optional<std::uint32_t> ordinal_in(const Names& names, const Table& table,
                                          PartitionLabel label) const {
    const std::uint32_t first = first_ordinal(table, label);
    return names.has(first) ? first : later_ordinal_in(names, table, label);
  }

  // Records a partition that is being added with `ordinal`, and returns its key. A name that has
  // been there before keeps its key and its location.
  LakeKey enrol(Table& table, std::uint32_t ordinal, std::optional<PartitionLabel> label);

  // Marks a partition as dropped, and later as there again. Only one that `may_return` can.
  void mark_dropped(LakeKey key, bool may_return, Time now);
  void mark_returned(LakeKey key, Time now);

  // Frees the dropped partitions that nothing can reach and that are not `is_in_use`. Returns their
  // keys, which caches must forget before the lake is used again.
  std::vector<LakeKey> free_dropped_partitions(
      const std::function<bool(const DroppedPartitions::Dropped&)>& is_in_use);
  DroppedPartitions& dropped_partitions() { return dropped_; }

  // Partition::kUnnamed unless a log names the partition.
  PartitionLabel label_of(LakeKey key) const {
    return key < labels_.size() ? labels_[key] : Partition::kUnnamed;
  }
  std::string partition_name(LakeKey key) const;

  // Null if the partition is dropped.
  Directory* location_of(LakeKey key) {
    Partition& partition = partitions_[key];
    if (partition.dropped) {
      return nullptr;
    }
    return partition.location ? partition.location.get() : first_location(key);
  }

  // A cache has let go of a partition's location, or of its listing. If the directory has never
  // been written and nothing else refers to it, `free_idle_locations` frees it until it is next
  // needed. That must be called only between events, when no one has a plain pointer to it.
  void let_go_of_location(LakeKey key) {
    if (key_count(Tier::files) > kAffordableDirectories) {
      prefetch_item(partitions_[key]);
      maybe_idle_.push_back(key);
    }
  }
  void free_idle_locations();

  // For the Prefetcher. Unlike the functions above, these make nothing that is not there yet.
  Table* touched_table(TableId id) const { return by_id_[id]; }
  const PartitionIndex& partition_index() const { return partition_index_; }
  void prefetch_key(Tier tier, LakeKey key) const {
    if (names_resources(tier)) {
      resource_keys_.prefetch(tier, key);
    } else if (tier == Tier::schema) {
      prefetch_item(tables_[key]);
    } else {
      prefetch_item(partitions_[key]);
    }
  }

 private:
  using Ordinals = absl::InlinedVector<std::uint32_t, 1>;
  using ResourceName = std::tuple<LakeKey, Tier, std::uint64_t>;

  static bool names_resources(Tier tier) {
    return tier != Tier::schema && tier != Tier::partitions;
  }

  std::optional<std::uint32_t> later_ordinal_in(const Names& names, const Table& table,
                                                PartitionLabel label) const;

  Table& first_touch(TableId id);
  Directory* first_location(LakeKey key);
  LakeKey new_partition(const Table& table, std::uint32_t ordinal);
  void set_label(LakeKey key, PartitionLabel label);
  void forget_old_times(Table& table);
  Ref<Resource>& numbered_slot(const Table& table, Tier tier, std::uint64_t number);

  const Workload* workload_;
  RandomKey seed_;
  ResourceKeys resource_keys_;

  BigVector<Table*> by_id_;                     // Null for a table that is untouched.
  std::vector<std::unique_ptr<Table>> tables_;  // By key.

  BigVector<Partition> partitions_;
  BigVector<PartitionLabel> labels_;  // By key, as far as the last partition that a log names.
  std::uint32_t partitions_made_ = 0;
  PartitionIndex partition_index_;
  DroppedPartitions dropped_;
  std::vector<LakeKey> spare_partition_keys_;
  std::vector<LakeKey> maybe_idle_;  // Partitions whose locations caches have let go of.

  // The further ordinals of each name that was dropped and added again, by table and label.
  absl::flat_hash_map<std::pair<LakeKey, PartitionLabel>, Ordinals> added_again_;

  // The values of dropped partitions: one each for those that may return, and one for all others.
  absl::flat_hash_map<LakeKey, Ref<Version>> absences_;
  Ref<Version> absent_for_good_;

  absl::flat_hash_map<ResourceName, Ref<Resource>> numbered_;
  std::size_t numbered_in_use_ = 0;  // When they were last counted.
};

}  // namespace lakesim
