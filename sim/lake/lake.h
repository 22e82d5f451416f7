// The truth: every table, partition and file as it is now. Whatever has not been touched is
// computed from the seed when it first is, so cost follows use and never the catalog's size.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/big_vector.h"
#include "sim/lake/versions.h"
#include "workloads/tier.h"
#include "workloads/workload.h"

namespace lakesim {

class Lake;

struct Table {
  Ref<Schema> schema;
  Ref<Names> names;  // Null if it is unpartitioned.
  LakeKey key = 0;   // In the tiers `schema` and `partition_names`.
  TableId id = 0;
  std::uint32_t group = 0;
  const TableShape* shape = nullptr;
  const LoggedTable* logged = nullptr;
  Lake* lake = nullptr;

  std::vector<std::uint32_t> pages;      // By ordinal / page size; see Lake::partition_keys_.
  std::vector<Time> added_at;            // By ordinal, from the first that was not there at time 0.
  std::vector<Ref<Snapshot>> snapshots;  // Those that something may still refer to.
  std::size_t snapshots_in_use = 0;      // When they were last counted.

  Time time_added(std::uint32_t ordinal) const {
    return ordinal < shape->partitions ? Time() : added_at[ordinal - shape->partitions];
  }
};

struct Partition {
  static constexpr PartitionLabel kUnnamed = ~PartitionLabel{0};

  Ref<Directory> location;  // Null if it is dropped, or has not been needed yet.
  LakeKey table = 0;
  std::uint32_t ordinal = 0;  // A name that is dropped and added again gets a new one.
  PartitionLabel label = kUnnamed;
  bool dropped = false;
};

class Lake {
 public:
  // A key of the `files` tier that nothing refers to any more.
  struct Retired {
    LakeKey key;
    std::uint32_t group;
  };

  // `workload` must outlive the lake, and the lake every Ref to what it serves.
  Lake(const Workload& workload, RandomKey key);
  Lake(const Lake&) = delete;
  Lake& operator=(const Lake&) = delete;
  ~Lake();

  Table& table(TableId id) {
    return table_keys_[id] != 0 ? *tables_[table_keys_[id] - 1] : first_touch(id);
  }
  Table& table_at(LakeKey key) { return *tables_[key]; }
  Partition& partition(LakeKey key) { return partitions_[key]; }
  Directory& directory(LakeKey key) { return *directories_[key]; }
  Table& table_of(Tier tier, LakeKey key);

  // One more than the tier's highest key so far.
  std::size_t key_count(Tier tier) const;

  // Appends the keys of the partitions that have these ordinals.
  void partition_keys(Table& table, Stretch ordinals, std::vector<LakeKey>& keys);
  LakeKey partition_key(Table& table, std::uint32_t ordinal);

  // The ordinal under which a list holds a name from a log.
  std::optional<std::uint32_t> ordinal_in(const Names& names, const Table& table,
                                          PartitionLabel label) const;

  // Records a partition that is being added with `ordinal`, and returns its key. A name that has
  // been there before keeps its key.
  LakeKey enrol(Table& table, std::uint32_t ordinal, std::optional<PartitionLabel> label);

  std::string partition_name(LakeKey key) const;

  // Null if the partition is dropped.
  Directory* location_of(LakeKey key);

  // What is listed for `location` under `snapshot`, which may be null.
  Directory& directory_under(Directory& location, Snapshot* snapshot);

  Listing& listing_of(Directory& directory);
  File file_of(const Directory& directory, const Listing& listing, std::size_t index) const;

  // The key's value now. Null for a dropped partition or a deleted directory.
  Version* current(Tier tier, LakeKey key);

  // A directory that holds the table's usual files, until it is written.
  Ref<Directory> new_directory(Table& table, Time now, RandomKey content);

  // Keys pass from `retire`, through the caller's forgetting them, to `reuse`.
  void retire(const Directory& directory);
  std::vector<Retired>& retired() { return retired_; }
  void reuse(Retired key) { spare_keys_[key.group].push_back(key.key); }

 private:
  using Ordinals = absl::InlinedVector<std::uint32_t, 1>;
  static constexpr std::uint32_t kPageSize = 32;

  Table& first_touch(TableId id);
  std::uint32_t* page_of(Table& table, std::uint32_t ordinal);
  LakeKey new_partition(const Table& table, std::uint32_t ordinal);
  static std::optional<std::uint32_t> initial_ordinal(const Table& table, PartitionLabel label);

  const Workload* workload_;
  RandomKey key_;

  // These outlive the directories, which report to them as they go.
  std::vector<Retired> retired_;
  std::vector<std::vector<LakeKey>> spare_keys_;  // By group, so that a key keeps its group.
  BigVector<Directory*> directories_;

  // Here 0 means untouched; otherwise each is one more than a key or a page number.
  std::vector<std::uint32_t> table_keys_;
  BigVector<std::uint32_t> partition_keys_;  // In pages, which tables take as they need them.

  absl::flat_hash_map<std::pair<LakeKey, PartitionLabel>, Ordinals> added_names_;
  std::vector<std::unique_ptr<Table>> tables_;
  BigVector<Partition> partitions_;
};

}  // namespace lakesim
