#include "sim/measuring/hazards.h"

#include <algorithm>

#include "sim/world.h"

namespace lakesim {
namespace {

// Follows the ways in which sim/reading can end a read badly.
void add_read_hazards(Hazards& hazards, const WriteReach& writes, const ReaderSettings& reader) {
  const bool reads_one_version =
      reader.staging_copy || reader.pins_listed(ChangeDetection::version_id);
  const bool meets_new_version = writes.overwrites_files && !reads_one_version;
  const bool rejects_new_version = reader.pins_listed(ChangeDetection::etag);
  const bool relies_on_listed_length = reader.read_limit == ReadLimit::listed_length ||
                                       reader.fail_past_end || reader.footer_at_listed_length ||
                                       reader.small_parquet_size > Bytes{} ||
                                       reader.small_orc_size > Bytes{};
  const bool trips_on_new_version =
      rejects_new_version || relies_on_listed_length || reader.get_interruptions.per_second > 0;
  const bool mixes = meets_new_version && !rejects_new_version;

  hazards.possible[Risk::mixed] |= mixes;
  hazards.possible[Risk::short_read] |= mixes || writes.shows_partial_output ||
                                        (meets_new_version && reader.ignore_corrupt_files) ||
                                        (writes.deletes_files && reader.ignore_missing_files);
  hazards.possible[Risk::failed] |=
      writes.deletes_files || (meets_new_version && trips_on_new_version);
}

// Whether a stale answer can be older than `fresh_within` allows. An entry's age is bounded by
// its TTL plus the time that its load took, so the TTL must be well within the limit to rule it
// out.
bool can_be_too_stale(const World& world, std::uint32_t group) {
  const Duration horizon = std::min(world.staleness_horizon[group], kLongest);
  const Duration slow_load = std::max<Duration>(horizon, std::chrono::minutes(1));
  return horizon == kLongest ||
         horizon + slow_load >
             std::min(world.workload.catalog().groups()[group].settings.fresh_within,
                      world.workload.streams().tightest_fresh_within());
}

// Writes that only change a partition's files leave the metastore's tiers as they are. Any other
// write may have side effects, and so may a logged one, such as adding the partition that it names.
bool can_be_superseded(const Workload& workload, std::uint32_t group, Tier tier) {
  return workload.reach_of_logs().any ||
         std::ranges::any_of(workload.streams_writing(group), [&](const WriteStream* stream) {
           const Action action = stream->style.action;
           const bool only_files = action == Action::append_file ||
                                   action == Action::overwrite_in_place ||
                                   action == Action::replace_files;
           return !only_files || supersedes(action, tier, true);
         });
}

Hazards hazards_of_group(const World& world, std::uint32_t group) {
  Hazards hazards{world.workload.reach_of_streams(group), world.workload.reach_of_logs()};
  auto& possible = hazards.possible;
  const auto& formats = world.caches.formats_of_groups[group];
  for (const TableFormat format : all_of<TableFormat>()) {
    for (const Tier tier : all_of<Tier>()) {
      const bool is_written = format == TableFormat::hive
                                  ? can_be_superseded(world.workload, group, tier)
                                  : hazards.streams.any || hazards.logs.any;
      if (formats[format] && is_written) {
        const CachingRule& rule = world.caches.rules_of(format)[group][tier];
        hazards.stale_in_tier[tier] |= rule.enabled && definition_of(tier).can_change &&
                                       !rule.invalidates_on(Invalidation::perfect);
      }
    }
  }
  const bool stale = std::ranges::count(hazards.stale_in_tier, true) > 0;
  possible[Risk::stale_lookup] = possible[Risk::stale] = possible[Risk::backwards] = stale;
  possible[Risk::failed] = possible[Risk::call_failed] =
      world.platform.metastore.service.can_refuse() ||
      world.platform.object_store.service.can_refuse();
  if (formats[TableFormat::hive]) {
    add_read_hazards(hazards, hazards.streams, world.reader);
    add_read_hazards(hazards, hazards.logs, world.reader);
    // A moved partition's deleted folder can be taken as empty.
    possible[Risk::short_read] |=
        world.planning().missing_folder == PlanningRules::IfMissing::skip &&
        (hazards.streams.deletes_files || hazards.logs.deletes_files);
  }
  // The files of the other formats never change, but a clean-up can delete them.
  if (formats[TableFormat::iceberg] || formats[TableFormat::delta]) {
    possible[Risk::failed] |= hazards.streams.deletes_files || hazards.logs.deletes_files;
  }
  if (formats[TableFormat::delta] && stale) {
    const HistorySettings& history =
        world.workload.catalog().groups()[group].settings.shape.history;
    possible[Risk::failed] |= history.log_retention / 2 <= world.staleness_horizon[group];
  }
  // A reader gives up on a completion marker if writes keep the location busy for a day.
  if (world.reader.wait_for_marker &&
      std::ranges::any_of(world.workload.streams_writing(group), [](const WriteStream* stream) {
        return stream->style.takes != Drawn<Duration>() || stream->style.intermediate;
      })) {
    possible[Risk::failed] = possible[Risk::call_failed] = true;
  }

  const bool damaged =
      possible[Risk::short_read] || possible[Risk::mixed] || possible[Risk::failed];
  possible[Risk::wrong] = damaged || stale;
  possible[Risk::unacceptable] = damaged || (stale && can_be_too_stale(world, group));
  return hazards;
}

}  // namespace

std::vector<Hazards> hazards_of(const World& world) {
  std::vector<Hazards> hazards;
  hazards.reserve(world.caches.rules.size());
  for (std::uint32_t group = 0; group < world.caches.rules.size(); ++group) {
    hazards.push_back(hazards_of_group(world, group));
  }
  return hazards;
}

}  // namespace lakesim
