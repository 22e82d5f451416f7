#include "sim/formats/hive_planner.h"

#include <algorithm>
#include <span>

#include "workloads/no_partitions.h"

namespace lakesim {

HivePlanner::HivePlanner(World& world, Lookups& lookups)
    : world_(&world), rules_(&world.planning()), lookups_(&lookups), pruner_(world.lake) {}

Plan HivePlanner::plan(Query& query, QueryPart& part) {
  Table& table = *part.table;
  co_await lookups_->look_up(query, Tier::schema, {&table.key, 1}, {&part.schema, 1});
  if (!check_schema(query, part)) {
    co_return;
  }

  if (table.names) {
    co_await look_up_names(query, part);
    select_partitions(query, part);
  }

  std::size_t located = 0;  // How many of the selected partitions have been looked up.
  if (rules_->wants_statistics(query.part_count)) {
    co_await look_up_names_again(query, part);
    const std::size_t sample = move_sample_to_front(part);
    if (!rules_->statistics_load_alone) {
      co_await look_up_partitions(query, part, 0, sample);
      located = sample;
      if (!can_go_past(part, 0, sample)) {
        co_return;
      }
    }
    co_await look_up_statistics(query, part, sample);
  }

  auto batch = static_cast<std::size_t>(rules_->first_batch.count);
  while (located < part.partitions.size()) {
    batch = std::min({batch, static_cast<std::size_t>(rules_->largest_batch.count),
                      part.partitions.size() - located});
    co_await look_up_partitions(query, part, located, batch);
    if (!can_go_past(part, located, batch)) {
      break;  // The query fails, but by now it has begun to list the earlier batches.
    }
    located += batch;
    batch *= 2;
  }
  check_partitions(query, part);

  co_await look_up_listings(query, part);
  const std::int64_t empty_folders = check_listings(query, part);
  if (empty_folders > 0 && rules_->recheck_empty_folders) {
    co_await lookups_->make_calls(query, Tier::files, empty_folders);
  }
}

bool HivePlanner::check_schema(Query& query, QueryPart& part) {
  if (!table_is_found(*lookups_, query, part)) {
    return false;
  }
  const auto& schema = part.schema.value->as<Schema>();
  if (schema.superseded_at <= query.arrived_at) {
    part.note(Finding::stale(Tier::schema, part.schema, schema.superseded_at));
  }
  if (schema.location && part.select == &no_partitions()) {
    return false;  // The query asked only for the metadata of a table without partitions.
  }
  if (schema.location) {
    part.directories.push_back({schema.location, part.schema.fetched_at});
  }
  return true;
}

PendingLoads HivePlanner::look_up_names(Query& query, QueryPart& part) {
  NameList* list = part.table->all_names.get();
  if (rules_->names_by == PlanningRules::NamesBy::predicate) {
    list = &pruner_.filtered_list(part, selection_seed(query.seed, query.part));
    query.resources.emplace_back(list);
  }
  part.names_key = list->key;
  return lookups_->look_up(query, Tier::partition_names, {&part.names_key, 1}, {&part.names, 1});
}

void HivePlanner::select_partitions(Query& query, QueryPart& part) {
  const RandomKey draws = selection_seed(query.seed, query.part);
  pruner_.choose(part, draws);
  // A filtered list is out of date only if a partition that passes its filter has come or gone.
  const bool is_filtered = part.names_key != part.table->all_names->key;
  const bool can_be_stale = !is_filtered || (part.names.value->superseded_at <= query.arrived_at &&
                                             pruner_.differs_from_truth(part, draws));
  if (!can_be_stale) {
    lookups_->note_current(Tier::partition_names, part.names_key, *part.names.value);
  } else if (lookups_->count_stale(query, Tier::partition_names, {&part.names_key, 1},
                                   {&part.names, 1})) {
    if (const auto since = pruner_.missed_since(part, draws)) {
      part.note(Finding::stale(Tier::partition_names, part.names, *since));
    }
  }
  if (rules_->newest_first) {
    std::ranges::reverse(part.partitions);
  }
  part.directories.resize(part.partitions.size());
}

PendingLoads HivePlanner::look_up_names_again(Query& query, QueryPart& part) {
  if (!rules_->statistics_repeat_names || part.partitions.size() < 2) {
    return {&query};
  }
  std::uint64_t hash_of_set = 0;
  for (const LakeKey partition : part.partitions) {
    hash_of_set += RandomKey{1}.with(world_->lake.partition(partition).serial).bits;
  }
  auto& list = world_->lake.numbered<NameList>(*part.table, Tier::partition_names, hash_of_set);
  list.matches = static_cast<std::uint32_t>(part.partitions.size());
  query.resources.emplace_back(&list);
  query.keys.assign(1, list.key);
  query.values.resize(1);
  return lookups_->look_up(query, Tier::partition_names, query.keys, query.values);
}

// The sample is chosen by a hash of each partition, so similar queries take similar samples.
std::size_t HivePlanner::move_sample_to_front(QueryPart& part) {
  const auto sample = static_cast<std::size_t>(rules_->statistics_sample.count);
  if (part.partitions.size() <= sample) {
    return part.partitions.size();
  }
  const auto hash_of = [&](LakeKey key) { return scramble(world_->lake.partition(key).ordinal); };
  std::vector<std::uint64_t> hashes(part.partitions.size());
  std::ranges::transform(part.partitions, hashes.begin(), hash_of);
  std::ranges::nth_element(hashes, hashes.begin() + static_cast<std::ptrdiff_t>(sample));
  std::ranges::stable_partition(part.partitions,
                                [&](LakeKey key) { return hash_of(key) < hashes[sample]; });
  return sample;
}

PendingLoads HivePlanner::look_up_statistics(Query& query, QueryPart& part, std::size_t sample) {
  query.keys.clear();
  const auto want = [&](std::uint64_t number) {
    query.resources.emplace_back(
        &world_->lake.numbered<Statistics>(*part.table, Tier::statistics, number));
    query.keys.push_back(query.resources.back()->key);
  };
  if (!part.table->names) {
    want(Lake::kWholeTable);
  }
  for (std::size_t i = 0; i < sample; ++i) {
    if (const Ref<Version>& location = part.directories[i].value;
        !location || !location->is_absent) {
      want(world_->lake.partition(part.partitions[i]).serial);
    }
  }
  query.values.resize(query.keys.size());
  return lookups_->look_up(query, Tier::statistics, query.keys, query.values);
}

PendingLoads HivePlanner::look_up_partitions(Query& query, QueryPart& part, std::size_t first,
                                             std::size_t count) {
  const auto keys = std::span(part.partitions).subspan(first, count);
  const auto locations = std::span(part.directories).subspan(first, count);
  if (!rules_->partitions_with_names && count > 0) {
    return lookups_->look_up(query, Tier::partitions, keys, locations);
  }
  for (std::size_t i = 0; i < count; ++i) {
    locations[i] = {&world_->lake.current(Tier::partitions, keys[i]), world_->kernel.now()};
  }
  return {&query};
}

// Whether the plan goes on after a batch of partitions, of which some may have been dropped. If it
// does not, the query has failed and keeps only the earlier batches.
bool HivePlanner::can_go_past(QueryPart& part, std::size_t first, std::size_t count) {
  if (rules_->missing_partition == PlanningRules::IfMissing::skip) {
    return true;
  }
  for (std::size_t i = first; i < first + count; ++i) {
    const Served& location = part.directories[i];
    if (!location.value->is_absent) {
      continue;
    }
    // Either the partition is back and its absence was cached, or the list of names is to blame.
    const Time now = world_->kernel.now();
    const Time returned = location.value->superseded_at;
    part.note(returned <= now
                  ? Finding::failure(Cause::not_found, Tier::partitions, location, returned,
                                     part.partitions[i])
                  : Finding::failure(Cause::not_found, Tier::partition_names, part.names,
                                     std::min(now, part.names.value->superseded_at),
                                     part.partitions[i]));
    part.partitions.resize(first);
    part.directories.resize(first);
    return false;
  }
  return true;
}

// Also takes the partitions that have been dropped out of the query.
void HivePlanner::check_partitions(Query& query, QueryPart& part) {
  if (part.partitions.empty()) {
    return;
  }
  const bool any_stale =
      lookups_->count_stale(query, Tier::partitions, part.partitions, part.directories);
  if (!any_stale && std::ranges::none_of(part.directories, [](const Served& location) {
        return location.value->is_absent;
      })) {
    return;
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < part.partitions.size(); ++i) {
    const Served& location = part.directories[i];
    if (any_stale && location.value->superseded_at <= query.arrived_at) {
      // If a dropped partition's folder is skipped as empty, its old location does no harm.
      const bool is_harmless = rules_->missing_folder == PlanningRules::IfMissing::skip &&
                               world_->lake.partition(part.partitions[i]).dropped;
      if (!is_harmless) {
        part.note(Finding::stale(Tier::partitions, location, location.value->superseded_at,
                                 part.partitions[i]));
      }
    }
    if (location.value->is_absent) {
      continue;
    }
    if (kept < i) {
      part.partitions[kept] = part.partitions[i];
      part.directories[kept] = location;
    }
    ++kept;
  }
  part.partitions.resize(kept);
  part.directories.resize(kept);
}

PendingLoads HivePlanner::look_up_listings(Query& query, QueryPart& part) {
  query.keys.resize(part.directories.size());
  std::ranges::transform(part.directories, query.keys.begin(),
                         [](const Served& each) { return each.value->as<Directory>().key; });
  part.listings.resize(part.directories.size());
  return lookups_->look_up(query, Tier::files, query.keys, part.listings);
}

// Also adds up the size of the scan. Returns how many of the listings are empty.
std::int64_t HivePlanner::check_listings(Query& query, QueryPart& part) {
  const bool any_stale = lookups_->count_stale(query, Tier::files, query.keys, part.listings);
  std::int64_t empty = 0;
  ScanSize size;
  for (std::size_t i = 0; i < part.listings.size(); ++i) {
    const auto& listing = part.listings[i].value->as<Listing>();
    if (listing.size.files == 0) [[unlikely]] {
      ++empty;
      if (listing.is_absent) {
        note_missing_folder(part, i);
      }
    }
    size.files += listing.size.files;
    size.bytes += listing.size.bytes;
    size.largest_file = std::max(size.largest_file, listing.size.largest_file);
    if (any_stale && listing.superseded_at <= query.arrived_at &&
        listing.names_changed_at() <= query.arrived_at) {
      part.note(Finding::stale(Tier::files, part.listings[i], listing.names_changed_at(),
                               part.partition_at(i)));
    }
  }
  part.size = size;
  return empty;
}

// The value that led to the deleted folder is to blame: the schema, or the partition's location.
void HivePlanner::note_missing_folder(QueryPart& part, std::size_t index) {
  const bool by_schema = part.partitions.empty();
  Finding finding =
      Finding::failure(Cause::deleted_file, by_schema ? Tier::schema : Tier::partitions,
                       by_schema ? part.schema : part.directories[index],
                       part.listings[index].value->born, part.partition_at(index));
  if (rules_->missing_folder == PlanningRules::IfMissing::fail) {
    part.note(finding);
    return;
  }
  // Taking the folder as empty loses rows silently if they have moved to another folder.
  Table& table = *part.table;
  Directory* now_at = part.partitions.empty() ? table.schema->location.get()
                                              : world_->lake.location_of(part.partitions[index]);
  if (now_at != nullptr && now_at != part.directories[index].value.get()) {
    finding.outcome = Outcome::short_read;
    part.note(finding);
    const Listing& lost = now_at->listing();
    for (std::int64_t file = 0; file < lost.size.files; ++file) {
      part.rows_unlisted += static_cast<double>(now_at->file(lost, file).version.rows);
    }
  }
}

}  // namespace lakesim
