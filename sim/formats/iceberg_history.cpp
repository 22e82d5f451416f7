#include "sim/formats/iceberg_history.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/natural_order.h"

namespace lakesim {
namespace {

// Iceberg's defaults. docs/table-formats.md gives the source of each size below.
constexpr std::int64_t kManifestTargetBytes = 8 << 20;
constexpr std::int64_t kMostColumnsWithStatistics = 100;
constexpr std::int64_t kMostEarlierVersions = 100;

// Past this many, neighbouring snapshots are counted together, which bounds a history's memory.
constexpr std::size_t kMostSnapshotRuns = 4096;

Bytes metadata_json_size(std::int64_t snapshots, std::int64_t earlier_versions) {
  return {1100 + 630 * snapshots + 150 * std::min(earlier_versions, kMostEarlierVersions)};
}

Bytes manifest_list_size(std::size_t manifests) {
  return {1750 + 43 * static_cast<std::int64_t>(manifests)};
}

std::int64_t manifest_entry_size(const TableShape& shape) {
  return 55 * std::min(shape.history.columns, kMostColumnsWithStatistics) / 2;
}

}  // namespace

InitialManifests::InitialManifests(const TableShape& shape)
    : partitions(std::max<std::int64_t>(1, shape.partitions)),
      per_merged(std::max<std::int64_t>(
          1, kManifestTargetBytes / manifest_entry_size(shape) / shape.files_per_partition)) {
  const std::int64_t merge_at = std::max<std::int64_t>(2, shape.history.merge_manifests_at.count);
  const std::int64_t commits = initial_commits_of(shape);
  unmerged =
      std::min(partitions, commits < merge_at ? commits - 1 : (commits - 1) % (merge_at - 1));
}

IcebergHistory::IcebergHistory(Table& table) : History(table) {
  const std::int64_t columns = std::min(table.shape->history.columns, kMostColumnsWithStatistics);
  manifest_entry_bytes_ = manifest_entry_size(*table.shape);
  manifest_base_bytes_ = 4250 + 85 * columns - manifest_entry_bytes_;
  rank_labels();
  earlier_versions_ = initial_commits();
  record_snapshots(earlier_versions_, Time());
  const Ref<IcebergSnapshot> first =
      snapshot_of(std::make_shared<ManifestList>(initial_manifests()), Time());
  if (first->listed > 0) {
    write_manifest_list(*first);
  }
  first->names = table.names;
  current_ = first;
}

// The partitions that a log names sort by name, after those that it does not.
void IcebergHistory::rank_labels() {
  if (table_->logged == nullptr) {
    return;
  }
  const std::vector<std::string>& names = table_->logged->partition_names;
  std::vector<PartitionLabel> labels(names.size());
  std::iota(labels.begin(), labels.end(), 0);
  std::ranges::sort(labels, [&](PartitionLabel one, PartitionLabel other) {
    return precedes_naturally(names[one], names[other]);
  });
  auto rank =
      static_cast<PartitionRank>(table_->shape->partitions - table_->logged->initial_partitions);
  label_ranks_.resize(labels.size());
  for (const PartitionLabel label : labels) {
    label_ranks_[label] = rank++;
  }
}

PartitionRank IcebergHistory::rank_of(std::uint32_t ordinal) const {
  if (label_ranks_.empty() || !table_->names) {
    return ordinal;
  }
  const std::int64_t initial = table_->shape->partitions;
  if (ordinal < initial) {
    const std::int64_t unnamed = initial - table_->logged->initial_partitions;
    return ordinal < unnamed ? ordinal : label_ranks_[ordinal - unnamed];
  }
  Lake& lake = *table_->lake;
  const PartitionLabel label = lake.label_of(lake.partition_key(*table_, ordinal));
  return label != Partition::kUnnamed ? label_ranks_[label]
                                      : ordinal + static_cast<PartitionRank>(label_ranks_.size());
}

IcebergHistory::ManifestList IcebergHistory::initial_manifests() {
  if (live_files_ == 0) {
    return {};
  }
  const TableShape& shape = *table_->shape;
  const InitialManifests layout(shape);
  ManifestList manifests;
  for (std::int64_t first = 0; first < layout.partitions;) {
    const std::int64_t end = layout.end_of(first);
    std::vector<Manifest::Entry> entries;
    for (; first < end; ++first) {
      entries.push_back({rank_of(static_cast<std::uint32_t>(first)),
                         static_cast<std::uint32_t>(shape.files_per_partition)});
    }
    manifests.push_back(new_manifest(std::move(entries), Time()));
  }
  return manifests;
}

// `entries` must not be empty. They may be in any order, and may repeat a partition.
IcebergSnapshot::Listed IcebergHistory::new_manifest(std::vector<Manifest::Entry> entries,
                                                     Time now) {
  std::ranges::sort(entries, {}, &Manifest::Entry::partition);
  const Ref<Manifest> manifest = new Manifest(now, *table_, {manifest_base_bytes_});
  for (const Manifest::Entry& entry : entries) {
    manifest->size.count += manifest_entry_bytes_ * entry.files;
    if (!manifest->entries.empty() && manifest->entries.back().partition == entry.partition) {
      manifest->entries.back().files += entry.files;
    } else {
      manifest->entries.push_back(entry);
    }
  }
  return {manifest, entries.front().partition, entries.back().partition};
}

void IcebergHistory::retire(Manifest& manifest) const {
  manifest.needed_until = last_snapshot_at_;
  std::vector<Manifest::Entry>().swap(manifest.entries);
}

// Each manifest that holds a file of one of the partitions, which are sorted, is written again.
IcebergHistory::ManifestList IcebergHistory::without_partitions(
    std::span<const IcebergSnapshot::Listed> manifests, const std::vector<PartitionRank>& removed,
    Time now) {
  const auto is_removed = [&](const Manifest::Entry& entry) {
    return std::ranges::binary_search(removed, entry.partition);
  };
  ManifestList rest;
  for (const IcebergSnapshot::Listed& listed : manifests) {
    const bool is_in_range = listed.lowest <= removed.back() && removed.front() <= listed.highest;
    if (!is_in_range || std::ranges::none_of(listed.manifest->entries, is_removed)) {
      rest.push_back(listed);
      continue;
    }
    std::vector<Manifest::Entry> entries = std::move(listed.manifest->entries);
    retire(*listed.manifest);
    std::erase_if(entries, is_removed);
    if (!entries.empty()) {
      rest.push_back(new_manifest(std::move(entries), now));
    }
  }
  return rest;
}

// Manifests are packed, from the oldest, into bins of the target size. Each bin of several becomes
// one manifest, except that the newest bin waits until it has enough. Returns nothing if none does.
std::optional<IcebergHistory::ManifestList> IcebergHistory::merged(const ManifestList& manifests,
                                                                   Time now) {
  std::optional<ManifestList> result;
  for (auto first = manifests.begin(); first != manifests.end();) {
    auto end = first + 1;
    for (std::int64_t bytes = first->manifest->size.count; end != manifests.end(); ++end) {
      bytes += end->manifest->size.count;
      if (bytes > kManifestTargetBytes) {
        break;
      }
    }
    const bool waits =
        end == manifests.end() && end - first < table_->shape->history.merge_manifests_at.count;
    if (end - first > 1 && !waits) {
      std::vector<Manifest::Entry> entries;
      for (const IcebergSnapshot::Listed& listed : std::span(first, end)) {
        const std::vector<Manifest::Entry>& more = listed.manifest->entries;
        entries.insert(entries.end(), more.begin(), more.end());
        retire(*listed.manifest);
      }
      if (!result) {
        result.emplace(manifests.begin(), first);
      }
      result->push_back(new_manifest(std::move(entries), now));
    } else if (result) {
      result->insert(result->end(), first, end);
    }
    first = end;
  }
  return result;
}

Ref<Snapshot> IcebergHistory::write_snapshot(const TableCommit& change,
                                             std::int64_t /*files_removed*/, Time now) {
  const auto& previous = current_->as<IcebergSnapshot>();
  std::shared_ptr<ManifestList> manifests = previous.shared_list;
  ++earlier_versions_;
  if (change.parts.empty()) {  // Only `metadata.json` is new.
    const Ref<IcebergSnapshot> next = snapshot_of(manifests, now);
    next->manifest_list = previous.manifest_list;
    return next;
  }

  std::vector<PartitionRank> removed;
  std::vector<Manifest::Entry> added;
  absl::flat_hash_set<std::uint32_t> added_to;  // A later part can remove what an earlier one adds.
  for (const TableCommit::Part& part : change.parts) {
    if (part.removes_files) {
      removed.push_back(rank_of(part.ordinal));
      if (!added_to.empty() && added_to.erase(part.ordinal) > 0) {
        std::erase_if(added,
                      [&](Manifest::Entry each) { return each.partition == removed.back(); });
      }
    }
    if (part.files_added > 0) {
      if (change.parts.size() > 1) {
        added_to.insert(part.ordinal);
      }
      added.push_back({rank_of(part.ordinal), static_cast<std::uint32_t>(part.files_added)});
    }
  }
  if (!removed.empty()) {
    std::ranges::sort(removed);
    manifests = std::make_shared<ManifestList>(without_partitions(*manifests, removed, now));
  }
  if (!added.empty()) {
    manifests->push_back(new_manifest(std::move(added), now));
  }
  if (table_->shape->history.merge_manifests_at != Quota()) {
    if (std::optional<ManifestList> fewer = merged(*manifests, now)) {
      manifests = std::make_shared<ManifestList>(std::move(*fewer));
    }
  }
  if (previous.manifest_list) {
    previous.manifest_list->needed_until = last_snapshot_at_;
  }
  record_snapshots(1, now);
  const Ref<IcebergSnapshot> next = snapshot_of(manifests, now);
  write_manifest_list(*next);
  return next;
}

Ref<Snapshot> IcebergHistory::start_empty(Time now) {
  kept_runs_.clear();
  kept_snapshots_ = earlier_versions_ = 0;
  return snapshot_of(std::make_shared<ManifestList>(), now);
}

Ref<IcebergSnapshot> IcebergHistory::snapshot_of(std::shared_ptr<ManifestList> manifests,
                                                 Time now) {
  Ref<IcebergSnapshot> snapshot = new IcebergSnapshot(now);
  snapshot->listed = manifests->size();
  snapshot->shared_list = std::move(manifests);
  snapshot->metadata_json =
      new MetadataFile(now, *table_, metadata_json_size(kept_snapshots_, earlier_versions_));
  return snapshot;
}

void IcebergHistory::write_manifest_list(IcebergSnapshot& snapshot) {
  snapshot.manifest_list =
      new MetadataFile(snapshot.born, *table_, manifest_list_size(snapshot.listed));
}

void IcebergHistory::record_snapshots(std::int64_t count, Time now) {
  if (kept_runs_.size() == kMostSnapshotRuns) {
    for (std::size_t i = 0; i < kMostSnapshotRuns / 2; ++i) {
      kept_runs_[i] = {kept_runs_[2 * i + 1].until,
                       kept_runs_[2 * i].count + kept_runs_[2 * i + 1].count};
    }
    kept_runs_.resize(kMostSnapshotRuns / 2);
  }
  kept_runs_.push_back({now, count});
  kept_snapshots_ += count;
  last_snapshot_at_ = now;
}

// A snapshot expires by when it was made, however lately it was replaced. The newest never does.
void IcebergHistory::clean_up(Time cutoff, Time /*now*/) {
  data_kept_from_ = std::max(data_kept_from_, std::min(cutoff, last_snapshot_at_));
  metadata_kept_from_ = data_kept_from_;
  const auto kept = std::ranges::partition_point(
      kept_runs_, [&](const SnapshotRun& run) { return run.until < data_kept_from_; });
  for (const SnapshotRun& run : std::span(kept_runs_.begin(), kept)) {
    kept_snapshots_ -= run.count;
  }
  kept_runs_.erase(kept_runs_.begin(), kept);
}

}  // namespace lakesim
