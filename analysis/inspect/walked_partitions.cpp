#include "analysis/inspect/walked_partitions.h"

#include <bit>

namespace lakesim {

std::optional<std::uint32_t> WalkedPartitions::ordinal_of(PartitionLabel label) const {
  std::uint32_t ordinal = label + unnamed_;  // The labels of unnamed partitions wrap round.
  if (const auto added = added_ordinals_.find(label); added != added_ordinals_.end()) {
    ordinal = added->second;
  } else if (ordinal >= initial_) {
    return std::nullopt;
  }
  return is_dropped(ordinal) ? std::nullopt : std::optional(ordinal);
}

std::uint32_t WalkedPartitions::dropped_before(std::uint32_t ordinal) const {
  std::uint32_t count = 0;
  for (std::uint32_t end = dropped_.empty() ? 0 : ordinal; end > 0; end &= end - 1) {
    count += drop_counts_[end - 1];
  }
  return count;
}

std::uint32_t WalkedPartitions::ordinal_at(std::uint32_t position) const {
  if (dropped_.empty()) {
    return position;
  }
  std::uint32_t ordinal = 0;
  for (std::uint32_t step = std::bit_floor(ordinals()); step > 0; step /= 2) {
    if (ordinal + step <= ordinals() && step - drop_counts_[ordinal + step - 1] <= position) {
      position -= step - drop_counts_[ordinal + step - 1];
      ordinal += step;
    }
  }
  return ordinal;
}

std::uint32_t WalkedPartitions::back_of(PartitionLabel label) const {
  const std::optional<std::uint32_t> ordinal = ordinal_of(label);
  return ordinal ? size_ - 1 - (*ordinal - dropped_before(*ordinal)) : size_;
}

void WalkedPartitions::list(Stretch positions, std::vector<PartitionLabel>& labels) const {
  std::uint32_t ordinal = ordinal_at(positions.begin);
  for (std::uint32_t position = positions.begin; position < positions.end; ++position, ++ordinal) {
    ordinal = is_dropped(ordinal) ? ordinal_at(position) : ordinal;
    labels.push_back(ordinal < initial_ ? ordinal - unnamed_ : added_[ordinal - initial_]);
  }
}

void WalkedPartitions::add(std::optional<PartitionLabel> label) {
  if (label && ordinal_of(*label)) {
    return;
  }
  const std::uint32_t ordinal = ordinals();
  if (label) {
    added_ordinals_[*label] = ordinal;
  }
  if (!dropped_.empty()) {
    drop_counts_.push_back(dropped_before(ordinal) - dropped_before(ordinal & (ordinal + 1)));
    dropped_.push_back(false);
  }
  added_.push_back(label ? *label : --last_unnamed_);
  ++size_;
}

void WalkedPartitions::drop(std::optional<PartitionLabel> label) {
  const std::optional<std::uint32_t> ordinal = label ? ordinal_of(*label) : ordinal_at(0);
  if (!ordinal || size_ == 0) {
    return;
  }
  dropped_.resize(ordinals());
  drop_counts_.resize(ordinals());
  dropped_[*ordinal] = true;
  for (std::uint32_t node = *ordinal; node < ordinals(); node |= node + 1) {
    ++drop_counts_[node];
  }
  --size_;
}

}  // namespace lakesim
