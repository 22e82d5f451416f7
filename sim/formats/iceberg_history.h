// The metadata that Iceberg's Java library writes with its default settings. A snapshot has a
// `metadata.json`, which names a manifest list, which names the manifests that list the data files.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/formats/history.h"

namespace lakesim {

// Where a partition's value sorts among those of its table. Manifests are skipped by this order.
using PartitionRank = std::uint32_t;

struct Manifest : MetadataFile {
  struct Entry {
    PartitionRank partition;
    std::uint32_t files;
  };

  using MetadataFile::MetadataFile;

  std::vector<Entry> entries;  // By rising rank. Only a manifest of the current snapshot has them.
};

struct IcebergSnapshot : Snapshot {
  // A line of the manifest list.
  struct Listed {
    Ref<Manifest> manifest;
    PartitionRank lowest;
    PartitionRank highest;
  };

  using Snapshot::Snapshot;

  // Oldest first.
  std::span<const Listed> manifests() const { return std::span(*shared_list).first(listed); }
  Bytes metadata_size() const override {
    return {metadata_json->size.count + (manifest_list ? manifest_list->size.count : 0)};
  }

  Ref<MetadataFile> metadata_json;
  Ref<MetadataFile> manifest_list;  // Null until the table's first write of data.

  // Later snapshots that only append share the vector, so that a commit need not copy it.
  std::shared_ptr<std::vector<Listed>> shared_list;
  std::size_t listed = 0;
};

// How the partitions of a table lie in its manifests at time 0. It is as if each had come in a
// commit of its own: the latest have a manifest each, and the rest have been merged.
struct InitialManifests {
  explicit InitialManifests(const TableShape& shape);

  // One past the last partition of the manifest that starts with partition `first`.
  std::int64_t end_of(std::int64_t first) const {
    return std::max(first + 1, std::min(first + per_merged, partitions - unmerged));
  }

  std::int64_t partitions;  // 1 for an unpartitioned table.
  std::int64_t unmerged;    // How many of the latest have a manifest each.
  std::int64_t per_merged;  // How many fill a merged manifest.
};

class IcebergHistory final : public History {
 public:
  explicit IcebergHistory(Table& table);

  PartitionRank rank_of_label(PartitionLabel label) const { return label_ranks_[label]; }
  PartitionRank rank_of(std::uint32_t ordinal) const;

  void clean_up(Time cutoff, Time now) override;
  std::pair<Tier, LakeKey> pointer() const override { return {Tier::schema, table_->key}; }

 private:
  using ManifestList = std::vector<IcebergSnapshot::Listed>;

  // Snapshots that `metadata.json` still records, of which the last was made at `until`.
  struct SnapshotRun {
    Time until;
    std::int64_t count;
  };

  Ref<Snapshot> write_snapshot(const TableCommit& change, std::int64_t files_removed,
                               Time now) override;
  Ref<Snapshot> start_empty(Time now) override;
  Time data_needed_until(Time /*now*/) const override { return last_snapshot_at_; }

  void rank_labels();
  ManifestList initial_manifests();
  IcebergSnapshot::Listed new_manifest(std::vector<Manifest::Entry> entries, Time now);
  void retire(Manifest& manifest) const;
  ManifestList without_partitions(std::span<const IcebergSnapshot::Listed> manifests,
                                  const std::vector<PartitionRank>& removed, Time now);
  std::optional<ManifestList> merged(const ManifestList& manifests, Time now);
  Ref<IcebergSnapshot> snapshot_of(std::shared_ptr<ManifestList> manifests, Time now);
  void record_snapshots(std::int64_t count, Time now);
  void write_manifest_list(IcebergSnapshot& snapshot);

  std::int64_t manifest_base_bytes_;
  std::int64_t manifest_entry_bytes_;
  std::vector<PartitionRank> label_ranks_;
  std::vector<SnapshotRun> kept_runs_;
  std::int64_t kept_snapshots_ = 0;
  std::int64_t earlier_versions_ = 0;  // Of `metadata.json`.
  Time last_snapshot_at_{};
};

}  // namespace lakesim
