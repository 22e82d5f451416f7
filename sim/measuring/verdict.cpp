#include "sim/measuring/verdict.h"

#include <algorithm>

namespace lakesim {
namespace {

// A group is judged by its own tables, except that a query that fails does so for all of them.
bool counts_for(const QueryPart& part, std::optional<std::uint32_t> group) {
  return !group || part.table->group == *group || part.finding.outcome == Outcome::failed;
}

const QueryPart& worst_part(Query& query, std::optional<std::uint32_t> group) {
  const QueryPart* worst = nullptr;
  for (const QueryPart& part : query.parts()) {
    if (counts_for(part, group) &&
        (worst == nullptr || part.finding.outcome > worst->finding.outcome)) {
      worst = &part;
    }
  }
  return *worst;
}

QueryMeasure measure_of(const World& world, Query& query, std::optional<std::uint32_t> group) {
  const QueryPart& worst = worst_part(query, group);
  QueryMeasure measure{.outcome = worst.finding.outcome,
                       .cause = worst.finding.cause,
                       .planning = query.planned_at - query.arrived_at};
  for (const QueryPart& part : query.parts()) {
    if (part.went_backwards && (!group || part.table->group == *group)) {
      measure.went_backwards = part.went_backwards;
    }
  }
  if (measure.outcome == Outcome::correct) {
    return measure;
  }
  // An outage fails the queries of every table together, for as long as it lasts.
  measure.incident = measure.cause == Cause::call_failed
                         ? scramble(worst.finding.incident_at / std::chrono::hours(1))
                         : incident_of(*worst.table, worst.finding.incident_at);
  measure.acceptable = measure.outcome == Outcome::stale;
  for (const QueryPart& part : query.parts()) {
    if (!counts_for(part, group)) {
      continue;
    }
    measure.rows_lost += static_cast<double>(part.damage.rows_lost) + part.rows_unlisted;
    measure.rows_duplicated += static_cast<double>(part.damage.rows_duplicated);
    measure.rows_torn += static_cast<double>(part.damage.rows_torn);
    if (part.finding.outcome == Outcome::stale) {
      const Duration age = query.arrived_at - part.finding.written_at;
      const TableGroup& tables = world.workload.catalog().groups()[part.table->group].settings;
      measure.data_age = std::max(measure.data_age, age);
      measure.acceptable =
          measure.acceptable &&
          age <= std::min(tables.fresh_within,
                          world.workload.streams().all()[query.stream].fresh_within);
    }
  }
  return measure;
}

Incident incident_from(const World& world, Query& query, const QueryMeasure& measure) {
  const QueryPart& part = worst_part(query, std::nullopt);
  const Finding& finding = part.finding;
  const Catalog& catalog = world.workload.catalog();
  const bool by_reading =
      finding.outcome != Outcome::stale && part.damage.outcome == finding.outcome;
  const ReadDamage file = by_reading ? part.damage : ReadDamage();
  const bool was_read = by_reading || finding.outcome != Outcome::failed;
  return {
      .outcome = finding.outcome,
      .cause = finding.cause,
      .table = catalog.table_name(part.table->id),
      .group = catalog.groups()[part.table->group].settings.name,
      .partition = finding.partition ? world.lake.partition_name(*finding.partition) : "",
      .format = std::string(name_of(part.table->shape->layout.format)),
      .table_format = part.table->format,
      .tier = finding.tier,
      .fetched_at = finding.fetched_at,
      .written_at =
          finding.cause == Cause::call_failed ? std::nullopt : std::optional(finding.written_at),
      .from_cache = finding.fetched_at < query.arrived_at,
      .arrived_at = query.arrived_at,
      .planned_at = query.planned_at,
      .read_at = was_read ? std::optional(std::max(file.opened_at.value_or(Time()),
                                                   query.planned_at + query.read_delay))
                          : std::nullopt,
      .listed_size = file.listed_size,
      .opened_size = file.opened_size,
      .rows_expected = file.rows_expected,
      .rows_returned = file.rows_returned,
      .query_rows_lost = finding.outcome == Outcome::failed
                             ? 0
                             : static_cast<std::int64_t>(std::min(measure.rows_lost, 4e18)),
  };
}

}  // namespace

void record_query(World& world, Query& query) {
  Recorder& recorder = world.recorder;
  const QueryMeasure whole = measure_of(world, query, std::nullopt);
  recorder.query(query.stream, *query.bin, whole);
  // A stream's results tell hits from other look-ups, but not one kind of miss from another.
  Tally& of_stream = *query.stream_tally;
  LookupCounts all;
  for (const LookupCounts& counts : query.lookups) {
    all.hits += counts.hits;
    all.misses += counts.misses + counts.expired;
    all.bypassed += counts.bypassed;
  }
  of_stream[Count::hits] += static_cast<double>(all.hits);
  of_stream[Count::misses_cold] += static_cast<double>(all.misses);
  of_stream[Count::bypassed] += static_cast<double>(all.bypassed);
  const std::span<QueryPart> parts = query.parts();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::uint32_t group = parts[i].table->group;
    Recorder::table_read(*parts[i].table, query.arrived_at,
                         std::min(world.staleness_horizon[group], kLongest) +
                             (world.kernel.now() - query.arrived_at));
    if (group != parts.front().table->group) {
      recorder.groups_joined(parts.front().table->group, group);
    }
    if (std::ranges::none_of(parts.first(i),
                             [&](const QueryPart& each) { return each.table->group == group; })) {
      recorder.query_of_group(query.stream, group, *query.bin,
                              parts.size() == 1 ? whole : measure_of(world, query, group));
    }
  }
  if (recorder.wants_incident(whole.outcome, whole.cause)) {
    recorder.incident(incident_from(world, query, whole));
  }
}

void report_reads(World& world, Query& query, RunObserver& observer) {
  for (const QueryPart& part : query.parts()) {
    ServedRead read{.table = part.table->id, .stream = query.stream};
    const auto note_age = [&](Tier tier, std::span<const Served> values, std::size_t index = 0) {
      if (index < values.size() && values[index].value) {
        read.age[tier] = std::max(Duration(), query.arrived_at - values[index].fetched_at);
      }
    };
    std::size_t newest = 0;
    if (!part.partitions.empty() && part.names_at_arrival && part.names_at_arrival->count > 0) {
      const std::uint32_t first = world.lake.partition(part.partitions.front()).ordinal;
      const std::uint32_t last = world.lake.partition(part.partitions.back()).ordinal;
      newest = first < last ? part.partitions.size() - 1 : 0;
      read.reads_oldest_partition =
          std::min(first, last) == part.names_at_arrival->ordinals.front().begin;
      note_age(Tier::partitions, part.directories, newest);
    }
    note_age(Tier::schema, {&part.schema, 1});
    if (part.snapshot) {
      note_age(part.pointer_tier, {&part.pointer, 1});
    } else {
      note_age(Tier::partition_names, {&part.names, 1});
      note_age(Tier::files, part.listings, newest);
    }
    const Finding& finding = part.finding;
    if (finding.outcome != Outcome::correct && finding.fetched_at < query.arrived_at) {
      read.outcome = finding.outcome;
      read.blamed = finding.tier;
      read.data_age = query.arrived_at - finding.written_at;
      read.incident = incident_of(*part.table, finding.incident_at);
    }
    observer.on_read(read);
  }
}

QueryReport report_of(World& world, Query& query) {
  QueryReport report{.arrived_at = query.arrived_at,
                     .planned_at = query.planned_at,
                     .ended_at = world.kernel.now(),
                     .node = query.node->number(),
                     .outcome = worst_part(query, std::nullopt).finding.outcome,
                     .settings = query.settings,
                     .lookups = query.lookups};
  for (const QueryPart& part : query.parts()) {
    QueryReport::TableRead& read = report.tables.emplace_back();
    read.name = world.workload.catalog().table_name(part.table->id);
    std::vector<LakeKey> oldest_first = part.partitions;
    if (part.table->names) {
      for (const Stretch ordinals : part.ordinals) {
        world.lake.partition_keys(*part.table, ordinals, oldest_first);
      }
    }
    std::ranges::sort(oldest_first, {},
                      [&](LakeKey key) { return world.lake.partition(key).ordinal; });
    for (const LakeKey partition : oldest_first) {
      read.partitions.push_back(world.lake.partition_name(partition));
    }
  }
  return report;
}

}  // namespace lakesim
