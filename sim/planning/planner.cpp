#include "sim/planning/planner.h"

#include <algorithm>

#include "sim/measuring/verdict.h"

namespace lakesim {
namespace {

Finding stale_finding(Tier tier, const Served& served, Time since,
                      std::optional<LakeKey> partition = {}) {
  return {Outcome::stale, Cause::stale_metadata, tier, served.fetched_at, since, since, partition};
}

}  // namespace

Planner::Planner(World& world, Loader& loader, LakeEditor& editor, const RunSettings& run)
    : world_(&world),
      editor_(&editor),
      run_(&run),
      lookups_(world, loader),
      pruner_(world.lake),
      scanner_(world) {
  for (const PerTier<CachingRule>& rules : world.caches.rules) {
    for (const CachingRule& rule : rules) {
      tracks_last_read_ = tracks_last_read_ || rule.refresh_idle != kNever;
    }
  }
}

void Planner::arrive(const Event& event) {
  Query& query = queries_.take();
  const bool ignored = event.settings != nullptr && event.settings->logged &&
                       !world_->caches.policy->follow_logged_settings;
  query.key = event.key;
  query.node = &world_->route(event.reads.front().table, event.key, turn_);
  query.settings = ignored ? nullptr : event.settings;
  query.bin = world_->recorder.bin_now();
  query.arrived_at = event.at;
  query.read_delay = event.read_delay;
  query.part = 0;
  query.stage = Query::Stage::none;
  query.call_failed = false;
  query.went_backwards.reset();
  query.lookups = {};
  query.action = 0;
  query.part_count = event.reads.size();
  query.storage.resize(std::max(query.storage.size(), query.part_count));
  for (std::size_t i = 0; i < query.part_count; ++i) {
    QueryPart& part = query.storage[i];
    part.table = &world_->lake.table(event.reads[i].table);
    part.select = event.reads[i].select;
    part.named.assign(event.reads[i].named.begin(), event.reads[i].named.end());
    part.names_at_arrival = part.table->names;
    part.size = {};
    part.finding = {};
    part.damage = {};
    if (tracks_last_read_) {
      query.node->last_read.resize(world_->lake.key_count(Tier::schema));
      query.node->last_read[part.table->key] = event.at;
    }
  }
  open_queries_ += query.bin ? 1 : 0;
  advance(query);
}

void Planner::resume(Query& query) {
  --parked_queries_;
  parked_keys_ -= query.keys_held;
  advance(query);
}

void Planner::advance(Query& query) {
  while (query.part < query.part_count) {
    QueryPart& part = query.storage[query.part];
    step(query, part);
    if (query.awaited > 0) {
      query.keys_held = std::ssize(part.partitions);
      parked_keys_ += query.keys_held;
      ++parked_queries_;
      return;
    }
    if (part.finding.outcome == Outcome::failed) {
      query.planned_at = world_->kernel.now();
      finish(query);
      return;
    }
  }
  query.planned_at = world_->kernel.now();
  begin_reading(query);
}

// Takes in what the last look-up served, and makes the next.
void Planner::step(Query& query, QueryPart& part) {
  using Stage = Query::Stage;
  if (query.call_failed) {
    const Time now = world_->kernel.now();
    const auto tier = static_cast<Tier>(static_cast<int>(query.stage) - 1);
    part.note({Outcome::failed, Cause::call_failed, tier, now, now, now});
    return;
  }
  switch (query.stage) {
    case Stage::none:
      query.stage = Stage::schema;
      lookups_.start(query, *part.table, Tier::schema, {&part.table->key, 1}, {&part.schema, 1});
      break;
    case Stage::schema:
      after_schema(query, part);
      break;
    case Stage::names:
      after_names(query, part);
      break;
    case Stage::partitions:
      after_partitions(query, part);
      break;
    case Stage::files:
      after_files(query, part);
      query.stage = Stage::none;
      ++query.part;
      break;
  }
}

void Planner::after_schema(Query& query, QueryPart& part) {
  Table& table = *part.table;
  const auto& schema = static_cast<const Schema&>(*part.schema.value);
  if (lookups_.judge(query, table, Tier::schema, {&table.key, 1}, {&part.schema, 1})) {
    part.note(stale_finding(Tier::schema, part.schema, schema.superseded_at));
  }
  if (schema.location) {
    part.directories.push_back({schema.location, part.schema.fetched_at});
    look_up_files(query, part);
    return;
  }
  query.stage = Query::Stage::names;
  lookups_.start(query, table, Tier::partition_names, {&table.key, 1}, {&part.names, 1});
}

void Planner::after_names(Query& query, QueryPart& part) {
  Table& table = *part.table;
  const RandomKey draws = query.key.with(~query.part);
  pruner_.choose(part, draws);
  if (lookups_.judge(query, table, Tier::partition_names, {&table.key, 1}, {&part.names, 1})) {
    if (const auto since = pruner_.missed_since(part, draws)) {
      part.note(stale_finding(Tier::partition_names, part.names, *since));
    }
  }
  query.stage = Query::Stage::partitions;
  part.directories.resize(part.partitions.size());
  lookups_.start(query, table, Tier::partitions, part.partitions, part.directories);
}

void Planner::after_partitions(Query& query, QueryPart& part) {
  const bool any_stale =
      lookups_.judge(query, *part.table, Tier::partitions, part.partitions, part.directories);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < part.partitions.size(); ++i) {
    const Served& location = part.directories[i];
    if (!location.value) {  // It was dropped.
      continue;
    }
    if (any_stale && location.value->superseded_at <= query.arrived_at) {
      part.note(stale_finding(Tier::partitions, location, location.value->superseded_at,
                              part.partitions[i]));
    }
    if (kept < i) {
      part.partitions[kept] = part.partitions[i];
      part.directories[kept] = location;
    }
    ++kept;
  }
  part.partitions.resize(kept);
  part.directories.resize(kept);
  look_up_files(query, part);
}

std::span<const LakeKey> Planner::directory_keys(const QueryPart& part) {
  keys_.resize(part.directories.size());
  std::ranges::transform(part.directories, keys_.begin(), [](const Served& each) {
    return static_cast<const Directory&>(*each.value).key;
  });
  return keys_;
}

void Planner::look_up_files(Query& query, QueryPart& part) {
  if (Snapshot* snapshot = static_cast<const Schema&>(*part.schema.value).snapshot.get()) {
    for (Served& each : part.directories) {
      each.value = &world_->lake.directory_under(static_cast<Directory&>(*each.value), snapshot);
    }
  }
  query.stage = Query::Stage::files;
  part.listings.resize(part.directories.size());
  lookups_.start(query, *part.table, Tier::files, directory_keys(part), part.listings);
}

void Planner::after_files(Query& query, QueryPart& part) {
  const bool any_stale = lookups_.judge(
      query, *part.table, Tier::files,
      lookups_.watches_order() ? directory_keys(part) : std::span<const LakeKey>(), part.listings);
  ScanSize size;
  for (std::size_t i = 0; i < part.listings.size(); ++i) {
    const auto* listing = static_cast<const Listing*>(part.listings[i].value.get());
    if (listing == nullptr) {
      // The value that led here is to blame: the schema's pointer, or the partition's location.
      const bool by_schema =
          part.partitions.empty() || static_cast<const Schema&>(*part.schema.value).snapshot;
      const Time deleted = static_cast<const Directory&>(*part.directories[i].value).current->born;
      part.note({Outcome::failed, Cause::deleted_file, by_schema ? Tier::schema : Tier::partitions,
                 (by_schema ? part.schema : part.directories[i]).fetched_at, deleted, deleted,
                 part.partition_at(i)});
      continue;
    }
    size.files += listing->size.files;
    size.bytes += listing->size.bytes;
    size.largest_file = std::max(size.largest_file, listing->size.largest_file);
    if (any_stale && listing->superseded_at <= query.arrived_at &&
        listing->names_changed_at() <= query.arrived_at) {
      part.note(stale_finding(Tier::files, part.listings[i], listing->names_changed_at(),
                              part.partition_at(i)));
    }
  }
  part.size = size;
}

void Planner::begin_reading(Query& query) {
  if (!query.bin) {  // Reading changes nothing, so only a measured query needs it.
    finish(query);
    return;
  }
  const ReaderSettings& reader = world_->reader;
  const ObjectStoreSettings& store = world_->platform.object_store;
  ++reading_queries_;
  query.scan_length = {};
  for (QueryPart& part : query.parts()) {
    part.plan = ScanPlan(reader, part.table->shape->layout.format, part.size, store.throughput);
    query.scan_length = std::max(query.scan_length, part.plan.length());
    if (reader.asks_for_each_file()) {
      const auto files = static_cast<double>(part.size.files);
      const double copies = reader.staging_copy ? files : 0;
      const double heads = reader.recheck_length ? files * static_cast<double>(reader.actions) : 0;
      Tally& tally = world_->recorder.tally(part.table->group, *query.bin);
      tally[Count::remedy_requests] += copies + heads;
      tally[Count::dollars] +=
          (copies * store.service.price_per_million + heads * store.head_price_per_million) / 1e6;
    }
  }
  const double all_actions =
      to_seconds(query.scan_length + reader.action_gap) * static_cast<double>(reader.actions);
  editor_->keep_history_for(reader.staging_copy ? from_seconds(all_actions) : query.scan_length);
  if (const Time end = scan_start(query) + query.scan_length; end > query.planned_at) {
    world_->kernel.schedule<&Planner::end_action>(end, Phase::completion, this, query.number);
  } else {
    end_action(query.number);
  }
}

Time Planner::scan_start(const Query& query) const {
  const double one_action = to_seconds(query.scan_length + world_->reader.action_gap);
  return query.planned_at + query.read_delay +
         from_seconds(one_action * static_cast<double>(query.action));
}

void Planner::end_action(std::uint64_t number) {
  Query& query = queries_[number];
  const ReaderSettings& reader = world_->reader;
  const Time now = world_->kernel.now();
  const Time start = now - query.scan_length;
  const Time job_start = reader.staging_copy ? query.planned_at + query.read_delay : start;
  bool failed = false;
  for (QueryPart& part : query.parts()) {
    scanner_.read(query, part, {job_start, start, now});
    failed = failed || part.finding.outcome == Outcome::failed;
  }
  if (failed || ++query.action == reader.actions) {
    --reading_queries_;
    finish(query);
  } else {
    world_->kernel.schedule<&Planner::end_action>(scan_start(query) + query.scan_length,
                                                  Phase::completion, this, number);
  }
}

void Planner::finish(Query& query) {
  if (query.bin) {
    --open_queries_;
    record_query(*world_, query);
    if (run_->on_query) {
      run_->on_query(report_of(*world_, query));
    }
  }
  for (QueryPart& part : query.parts()) {
    part.names_at_arrival.reset();
    part.schema = part.names = {};
    part.partitions.clear();
    part.directories.clear();
    part.listings.clear();
  }
  queries_.give_back(query);
}

}  // namespace lakesim
