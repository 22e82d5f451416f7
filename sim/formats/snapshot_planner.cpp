#include "sim/formats/snapshot_planner.h"

#include <algorithm>

#include "workloads/no_partitions.h"

namespace lakesim {
namespace {

// Calls `visit` with what has since happened to each of the query's partitions that has changed.
template <class Visit>
void for_each_later_change(const QueryPart& part, Visit visit) {
  const auto& changes = part.snapshot->as<Snapshot>().later_changes;
  if (static_cast<std::int64_t>(changes.size()) < part.size.files) {
    for (const auto& [ordinal, change] : changes) {
      const auto around = std::ranges::partition_point(
          part.ordinals, [&, at = ordinal](Stretch each) { return each.end <= at; });
      if (around != part.ordinals.end() && around->begin <= ordinal) {
        visit(change);
      }
    }
    return;
  }
  for (const auto [begin, end] : part.ordinals) {
    for (std::uint32_t ordinal = begin; ordinal < end; ++ordinal) {
      if (const auto change = changes.find(ordinal); change != changes.end()) {
        visit(change->second);
      }
    }
  }
}

Finding lost_to_clean_up(const QueryPart& part) {
  return Finding::failure(Cause::cleaned_up, part.pointer_tier, part.pointer,
                          part.snapshot->superseded_at);
}

}  // namespace

void SnapshotPlanner::read_snapshot(Query& query, QueryPart& part, Snapshot& snapshot, Tier tier,
                                    const Served& pointer) {
  part.snapshot = &snapshot;
  part.pointer_tier = tier;
  part.pointer = pointer;
  const RandomKey draws = selection_seed(query.seed, query.part);
  if (snapshot.names) {
    part.names = {snapshot.names, pointer.fetched_at};
    part.ordinals = pruner_.choose_ordinals(part, draws);
  } else if (part.select != &no_partitions()) {
    part.ordinals.assign(1, {0, 1});
  }

  // This decides only how long the scan takes.
  part.size = part.table->history->size_of(part.ordinals);

  if (snapshot.superseded_at > query.arrived_at) {
    return;
  }
  Time since = snapshot.all_outdated_at;
  if (snapshot.names && snapshot.names->superseded_at <= query.arrived_at) {
    since = std::min(since, pruner_.missed_since(part, draws).value_or(kNever));
  }
  for_each_later_change(part, [&](const Snapshot::LaterChange& change) {
    since = std::min(since, change.rows_changed_at);
  });
  if (since <= query.arrived_at) {
    part.note(Finding::stale(tier, pointer, since));
  }
}

PendingLoads SnapshotPlanner::open_files(Query& query, bool through_cache) {
  query.values.resize(query.keys.size());
  return through_cache
             ? lookups_->look_up(query, Tier::metadata_files, query.keys, query.values)
             : lookups_->load_uncached(query, Tier::metadata_files, query.keys, query.values);
}

bool SnapshotPlanner::found_all_files(Query& query, QueryPart& part) const {
  // A clean-up spares the current snapshot's files.
  if (part.snapshot->superseded_at == kNever ||
      std::ranges::none_of(query.values,
                           [](const Served& each) { return each.value->is_absent; })) {
    return true;
  }
  part.note(lost_to_clean_up(part));
  return false;
}

void check_data_files(QueryPart& part) {
  if (part.snapshot->superseded_at == kNever) {
    return;
  }
  bool is_deleted =
      part.snapshot->as<Snapshot>().table_dropped_at != kNever && !part.ordinals.empty();
  for_each_later_change(part, [&](const Snapshot::LaterChange& change) {
    is_deleted = is_deleted || part.table->history->has_deleted_data(change.files_needed_until);
  });
  if (is_deleted) {
    part.note(lost_to_clean_up(part));
  }
}

}  // namespace lakesim
