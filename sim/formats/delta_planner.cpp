#include "sim/formats/delta_planner.h"

#include <algorithm>

namespace lakesim {
namespace {

// A checkpoint is a Parquet file: one GET for its footer, and one for the rows that are wanted.
std::int64_t gets_of_checkpoint(const DeltaSnapshot& snapshot) {
  return snapshot.checkpoint >= 0 ? 2 : 0;
}

// A table that is made again writes its log under the old paths. A cached file of the old table
// then names data files that were deleted with it.
void check_for_reused_paths(Query& query, QueryPart& part, const DeltaSnapshot& snapshot) {
  const Time created = snapshot.table_created_at;
  for (const Served& file : query.values) {
    if (file.value->born < created) {
      part.note(Finding::failure(Cause::reused_path, Tier::metadata_files, file, created));
    }
  }
}

}  // namespace

Plan DeltaPlanner::plan(Query& query, QueryPart& part) {
  return world_->planning().delta_log == PlanningRules::DeltaLog::list
             ? plan_by_listing(query, part)
             : plan_by_probing(query, part);
}

Plan DeltaPlanner::plan_by_listing(Query& query, QueryPart& part) {
  Table& table = *part.table;
  co_await lookups_->look_up(query, Tier::schema, {&table.key, 1}, {&part.schema, 1});
  if (!table_is_found(*lookups_, query, part)) {
    co_return;
  }

  query.keys.assign(1, table.history->pointer().second);
  co_await lookups_->look_up(query, Tier::files, query.keys, {&part.pointer, 1});
  lookups_->count_stale(query, Tier::files, query.keys, {&part.pointer, 1});
  auto& snapshot = part.pointer.value->as<DeltaSnapshot>();
  read_snapshot(query, part, snapshot, Tier::files, part.pointer);

  query.keys.resize(snapshot.listed);
  std::ranges::transform(snapshot.log_files(), query.keys.begin(),
                         [](const Ref<LogPath>& path) { return path->key; });
  co_await open_files(query);
  if (found_all_files(query, part) && snapshot.table_created_at > Time()) {
    check_for_reused_paths(query, part, snapshot);
  }
}

// The engine lists nothing, and checks its cached entries against the log on every query.
Plan DeltaPlanner::plan_by_probing(Query& query, QueryPart& part) {
  Table& table = *part.table;
  co_await lookups_->look_up(query, Tier::schema, {&table.key, 1}, {&part.schema, 1});
  if (!table_is_found(*lookups_, query, part)) {
    co_return;
  }
  auto& snapshot = table.history->current().as<DeltaSnapshot>();
  read_snapshot(query, part, snapshot, Tier::files, {&snapshot, world_->kernel.now()});

  std::int64_t gets = find_newest_version(&query, *query.node, table);
  gets += gets_of_checkpoint(snapshot);  // For the table's schema, which is not cached.
  gets += find_live_files(&query, *query.node, table);
  if (world_->planning().wants_statistics(query.part_count)) {
    gets += find_live_files(&query, *query.node, table);
  }
  co_await lookups_->make_calls(query, Tier::metadata_files, gets);
}

// It reads `_last_checkpoint`, then each commit that it has not seen, until one is not there.
std::int64_t DeltaPlanner::find_newest_version(Query* query, Node& node, Table& table) {
  const auto& newest = table.history->current().as<DeltaSnapshot>();
  const Ref<Version> cached =
      lookups_->revalidate(query, node, table, Tier::files, table.history->pointer().second);
  const std::int64_t seen =
      cached ? std::min(cached->as<DeltaSnapshot>().version, newest.version) : -1;
  return 1 + (newest.version - std::max(seen, newest.checkpoint)) + 1;
}

// An outdated list is renewed from the commits since. With none, the checkpoint is read.
std::int64_t DeltaPlanner::find_live_files(Query* query, Node& node, Table& table) {
  const auto& newest = table.history->current().as<DeltaSnapshot>();
  const Ref<LiveFiles> files =
      &world_->lake.numbered<LiveFiles>(table, Tier::metadata_files, Lake::kWholeTable);
  const Ref<Version> cached =
      lookups_->revalidate(query, node, table, Tier::metadata_files, files->key);
  return cached ? std::max<std::int64_t>(0, newest.version - cached->as<DeltaSnapshot>().version)
                : gets_of_checkpoint(newest);
}

void DeltaPlanner::look_up_for_writer(Node& node, Table& table, Action action) {
  if (world_->planning().delta_log == PlanningRules::DeltaLog::probe) {
    find_newest_version(nullptr, node, table);
    if (action != Action::add_partition && action != Action::append_file) {
      find_live_files(nullptr, node, table);
    }
  }
}

}  // namespace lakesim
