// The truth: every table, partition and file as it is now. A table, partition or file is computed
// from the seed when it is first needed, so a run's cost follows what it uses and not the size of
// the catalog.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/big_vector.h"
#include "sim/lake/versions.h"
#include "workloads/tier.h"
#include "workloads/workload.h"

namespace lakesim {

class History;
class Lake;

struct Table {
  Table();
  ~Table();

  Ref<Schema> schema;
  Ref<Names> names;         // Null if it is unpartitioned.
  Ref<NameList> all_names;  // What a look-up of its names with no filter asks for.
  LakeKey key = 0;          // In the tier `schema`.
  TableId id = 0;
  std::uint32_t group = 0;
  TableFormat format = TableFormat::hive;
  const TableShape* shape = nullptr;
  const LoggedTable* logged = nullptr;
  Lake* lake = nullptr;
  std::unique_ptr<History> history;  // Null for a Hive table.

  std::vector<std::uint32_t> pages;  // By ordinal / page size; see Lake::partition_keys_.
  std::vector<Time> added_at;        // By ordinal, from the first that was not there at time 0.
  Ref<Names> names_when_dropped;     // Null unless it is partitioned and has been dropped.

  Time time_added(std::uint32_t ordinal) const {
    return ordinal < shape->partitions ? Time() : added_at[ordinal - shape->partitions];
  }
};

struct Partition {
  static constexpr PartitionLabel kUnnamed = ~PartitionLabel{0};

  // Null until it is needed. A dropped partition keeps it only if it may come back at that path.
  Ref<Directory> location;
  LakeKey table = 0;
  std::uint32_t ordinal = 0;  // A name that is dropped and added again gets a new one.
  PartitionLabel label = kUnnamed;
  bool dropped = false;
};

// A key in the tier `schema` names a table, and one in `partitions` a partition. Those are kept in
// flat arrays, as there may be many millions. A key in any other tier names a Resource.
class Lake {
 public:
  // `workload` must outlive the lake, and the lake every Ref to what it serves.
  Lake(const Workload& workload, RandomKey seed);
  Lake(const Lake&) = delete;
  Lake& operator=(const Lake&) = delete;
  ~Lake();

  Table& table(TableId id) {
    return table_keys_[id] != 0 ? *tables_[table_keys_[id] - 1] : first_touch(id);
  }
  Table& table_at(LakeKey key) { return *tables_[key]; }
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
  void partition_keys(Table& table, Stretch ordinals, std::vector<LakeKey>& keys);
  LakeKey partition_key(Table& table, std::uint32_t ordinal);

  // The table's partitions that have been given keys and are not dropped, oldest first.
  std::vector<LakeKey> partitions_in_use(const Table& table) const;

  // The ordinal under which a list holds a name from a log.
  std::optional<std::uint32_t> ordinal_in(const Names& names, const Table& table,
                                          PartitionLabel label) const;

  // Records a partition that is being added with `ordinal`, and returns its key. A name that has
  // been there before keeps its key and its location.
  LakeKey enrol(Table& table, std::uint32_t ordinal, std::optional<PartitionLabel> label);

  // Marks a partition as dropped, and later as there again. Only one that `may_return` can.
  void mark_dropped(LakeKey key, bool may_return, Time now);
  void mark_returned(LakeKey key, Time now);

  std::string partition_name(LakeKey key) const;

  // Null if the partition is dropped.
  Directory* location_of(LakeKey key);

 private:
  using Ordinals = absl::InlinedVector<std::uint32_t, 1>;
  using ResourceName = std::tuple<LakeKey, Tier, std::uint64_t>;
  static constexpr std::uint32_t kPageSize = 32;

  static bool names_resources(Tier tier) {
    return tier != Tier::schema && tier != Tier::partitions;
  }
  static std::optional<std::uint32_t> initial_ordinal(const Table& table, PartitionLabel label);

  Table& first_touch(TableId id);
  std::uint32_t* page_of(Table& table, std::uint32_t ordinal);
  LakeKey new_partition(const Table& table, std::uint32_t ordinal);
  Ref<Resource>& numbered_slot(const Table& table, Tier tier, std::uint64_t number);

  const Workload* workload_;
  RandomKey seed_;
  ResourceKeys resource_keys_;

  // Here 0 means untouched; otherwise each is one more than a key or a page number.
  std::vector<std::uint32_t> table_keys_;
  BigVector<std::uint32_t> partition_keys_;  // In pages, which tables take as they need them.

  absl::flat_hash_map<std::pair<LakeKey, PartitionLabel>, Ordinals> added_names_;
  std::vector<std::unique_ptr<Table>> tables_;
  BigVector<Partition> partitions_;

  // The values of dropped partitions: one each for those that may return, and one for all others.
  absl::flat_hash_map<LakeKey, Ref<Version>> absences_;
  Ref<Version> absent_for_good_;

  absl::flat_hash_map<ResourceName, Ref<Resource>> numbered_;
  std::size_t numbered_in_use_ = 0;  // When they were last counted.
};

}  // namespace lakesim
