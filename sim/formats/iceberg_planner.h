// The plan of an Iceberg table: the catalog's pointer, `metadata.json`, the manifest list, and the
// manifests whose range of partitions meets the query's. No folder is listed.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <utility>
#include <vector>

#include "sim/formats/iceberg_history.h"
#include "sim/formats/snapshot_planner.h"

namespace lakesim {

class IcebergPlanner final : public SnapshotPlanner {
 public:
  using SnapshotPlanner::SnapshotPlanner;

  Plan plan(Query& query, QueryPart& part) override;

 private:
  bool pointer_has_metadata(const Query& query, const QueryPart& part);
  void choose_manifests(Query& query, const QueryPart& part, const IcebergSnapshot& snapshot);
  void find_wanted_ranks(const QueryPart& part);

  // By node and table: when the snapshot was made whose metadata is kept with the pointer.
  absl::flat_hash_map<std::pair<int, LakeKey>, Time> metadata_held_;
  std::vector<Stretch> wanted_;  // Of partition ranks, in rising order.
};

}  // namespace lakesim
