// One table's partitions as writes add and drop them, oldest first. No operation takes more than
// logarithmic time for each partition that it touches.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "workloads/events.h"

namespace lakesim {

class WalkedPartitions {
 public:
  // The oldest of the `initial` partitions may be `unnamed`: the catalog counts them, and no log
  // names them. They get labels that no log uses, as do those that are added without one.
  WalkedPartitions(std::uint32_t initial, std::uint32_t unnamed)
      : initial_(initial), unnamed_(unnamed), size_(initial), last_unnamed_(0 - unnamed) {}

  std::uint32_t size() const { return size_; }

  // How many partitions are newer than this one; the size if it is not there.
  std::uint32_t back_of(PartitionLabel label) const;

  // Appends the labels of the partitions at these positions.
  void list(Stretch positions, std::vector<PartitionLabel>& labels) const;

  void add(std::optional<PartitionLabel> label);

  // Without a label, the oldest.
  void drop(std::optional<PartitionLabel> label);

 private:
  // Each partition has an ordinal: how many were there or added before it, dropped ones included.
  std::uint32_t ordinals() const { return initial_ + static_cast<std::uint32_t>(added_.size()); }
  std::optional<std::uint32_t> ordinal_of(PartitionLabel label) const;
  std::uint32_t ordinal_at(std::uint32_t position) const;
  std::uint32_t dropped_before(std::uint32_t ordinal) const;
  bool is_dropped(std::uint32_t ordinal) const { return !dropped_.empty() && dropped_[ordinal]; }

  std::uint32_t initial_;
  std::uint32_t unnamed_;
  std::uint32_t size_;
  PartitionLabel last_unnamed_;  // Counts down from the top.
  std::vector<PartitionLabel> added_;
  absl::flat_hash_map<PartitionLabel, std::uint32_t> added_ordinals_;  // The latest of each label.

  // Both are empty until the first drop. The second is a Fenwick tree over the first.
  std::vector<bool> dropped_;
  std::vector<std::uint32_t> drop_counts_;
};

}  // namespace lakesim
