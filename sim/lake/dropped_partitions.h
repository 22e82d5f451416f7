// Finds the dropped partitions that no query can come upon any more, so that a table that keeps a
// rolling window of partitions needs no more memory after a year than after a day.
//
// A query learns of a partition from a list of names. So a partition that was dropped for good is
// out of reach once every list that had it has left all caches, snapshots and queries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "sim/lake/versions.h"

namespace lakesim {

class DroppedPartitions {
 public:
  struct Dropped {
    LakeKey key;
    LakeKey table;
    std::uint32_t ordinal;
    Time at;
  };

  // Takes each list of names that is still in use when a write supersedes it.
  void add_outdated_names(LakeKey table, Ref<Names> names);

  // Takes each partition that is dropped and cannot return.
  void add(const Dropped& partition) { dropped_.push_back(partition); }

  // Whether enough partitions have been dropped since the last search to pay for another.
  bool is_search_due() const { return dropped_.size() > next_search_at_; }

  // Removes and returns the partitions that are out of reach and not `is_in_use`.
  std::vector<Dropped> search(const std::function<bool(const Dropped&)>& is_in_use);

  // The oldest of a table's outdated lists that the last search found in use, or null.
  const Names* oldest_outdated_names(LakeKey table) const;

 private:
  static constexpr std::size_t kFewestToSearch = 1024;

  struct Outdated {
    LakeKey table;
    Ref<Names> names;
  };

  void release_unused_names();
  bool may_be_listed(const Dropped& partition) const;

  std::vector<Dropped> dropped_;
  std::size_t next_search_at_ = kFewestToSearch;

  // Each table's lists are in the order of their making. A search sorts them by table.
  std::vector<Outdated> outdated_;
  std::size_t next_release_at_ = kFewestToSearch;
};

}  // namespace lakesim
