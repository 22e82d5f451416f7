#include "sim/planning/pruning.h"

#include <algorithm>

namespace lakesim {
namespace {

// Whether each of `wanted` lies within one of `chosen`. Both are disjoint and rising.
bool covers_all(std::span<const Stretch> chosen, std::span<const Stretch> wanted) {
  return std::ranges::all_of(wanted, [&](Stretch each) {
    const auto around =
        std::ranges::partition_point(chosen, [&](Stretch had) { return had.end <= each.begin; });
    return around != chosen.end() && around->begin <= each.begin && each.end <= around->end;
  });
}

}  // namespace

void Pruner::select(const QueryPart& part, const Names& names, RandomKey key,
                    std::vector<Stretch>& ordinals) const {
  if (part.named.empty()) {
    part.select->choose(names.count, key, ordinals);
    names.to_ordinals(ordinals);
    return;
  }
  ordinals.clear();
  for (const PartitionLabel label : part.named) {
    if (const auto ordinal = lake_->ordinal_in(names, *part.table, label)) {
      ordinals.push_back({*ordinal, *ordinal + 1});
    }
  }
  std::ranges::sort(ordinals, {}, &Stretch::begin);
}

void Pruner::choose(QueryPart& part, RandomKey key) {
  select(part, static_cast<const Names&>(*part.names.value), key, chosen_);
  for (const Stretch ordinals : chosen_) {
    lake_->partition_keys(*part.table, ordinals, part.partitions);
  }
}

std::optional<Time> Pruner::missed_since(const QueryPart& part, RandomKey key) {
  const auto& served = static_cast<const Names&>(*part.names.value);
  const Names& truth = *part.names_at_arrival;
  const Table& table = *part.table;
  std::optional<Time> since;
  if (!part.named.empty()) {
    for (const PartitionLabel label : part.named) {
      const auto ordinal = lake_->ordinal_in(truth, table, label);
      if (ordinal && !lake_->ordinal_in(served, table, label)) {
        since = std::min(since.value_or(kNever), table.time_added(*ordinal));
      }
    }
    return since;
  }
  select(part, truth, key, wanted_);
  if (part.select->is_positional()) {
    // What it picks has been wrong since the list first grew, not only since the partition that
    // it would pick now was added: "the latest" of a week-old list is a week old.
    const bool grew = served.next_ordinal < truth.next_ordinal && !part.select->oldest;
    if (!covers_all(chosen_, wanted_)) {
      since = grew ? table.time_added(served.next_ordinal) : served.superseded_at;
    }
    return since;
  }
  const auto unknown =
      std::ranges::find_if(wanted_, [&](Stretch each) { return each.end > served.next_ordinal; });
  if (unknown != wanted_.end()) {
    since = table.time_added(std::max(unknown->begin, served.next_ordinal));
  }
  return since;
}

}  // namespace lakesim
