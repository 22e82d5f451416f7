// Every key of the model changes the results.
#include <set>

#include "experiment/scenario/sweep.h"
#include "tests/support/scenarios.h"

namespace lakesim {
namespace {

// Busy enough that every mechanism is at work.
const std::string kBusyScenario = R"(
warmup: 1m
duration: 10m
replications: 1
tables:
  t: {count: 6, partitions: 6, files_per_partition: 3, format: csv,
      file_size: {uniform: [1MB, 9MB]}, block_size: 1MB}
  u: {count: 2, format: parquet, file_size: {uniform: [1MB, 9MB]}, block_size: 1MB}
queries:
  q:
    tables: [t, u]
    arrival: {poisson: 1/s, bursts: {size: 2, over: 1s}, day_night: {}}
    popularity: {zipf: 1, drift: {every: 2m}}
    select: {recent: {half_life: 1, count: 2}}
    repeats: [{chance: 10%, gap: 1s}]
    settings: {schema: {ttl: 20s}}
  job: {tables: t, arrival: {after: w, delay: 1s}, select: {range: {back: 0, count: 3}}}
writes:
  w: {tables: [t, u], schedule: {every: 1m}, action: overwrite_in_place, takes: 5s,
      intermediate: {lasts: 3s}}
  move: {tables: t, schedule: {poisson: 1/m}, action: move_partition, retention: 5s}
  ddl: {tables: t, schedule: {poisson: 1/m}, action: alter_schema}
metastore:
  preset: hive
  workers: 2
  latency: {lognormal: {median: 100ms, p99: 1s}}
  outages: [{at: 2m, lasts: 5s}]
  slow_periods: [{at: 4m, lasts: 30s, factor: 3}]
object_store: {preset: s3, throughput: 2MB/s}
reader: {parallelism: 4, max_split_size: 2MB, task_slots: 2, actions: 2, get_interruptions: 1/s}
cluster: {nodes: 2}
policies:
  p:
    capacity: 60kB
    ttl: 1m
    adaptive_ttl: {factor: 50%, min: 5s}
    refresh_every: 40s
    refresh_table: {every: 3m}
    invalidate_on: [events, own_writes]
    events: {poll: 1s}
)";

// Each line is one or more assignments. The last is on trial; any before it make it matter.
const std::vector<std::vector<std::string>> kKeyTrials{
    {"seed=2"},
    {"warmup=2m"},
    {"duration=9m"},
    {"replications=2"},
    {"max_replications=2", "precision=1%"},
    {"precision=1%", "max_replications=2", "max_replications=3"},

    {"tables.t.count=5"},
    {"tables.t.partitions=2"},
    {"tables.t.files_per_partition=2"},
    {"tables.t.format=csv_gzip"},
    {"tables.t.row_size=50B"},
    {"tables.t.header_size=1037B"},
    {"tables.u.block_size=2MB"},
    {"tables.t.fresh_within=1m"},
    {"tables.t.fresh_within=1m", "queries.q.fresh_within=0s"},
    {"tables.t.fresh_within=1m", "streams.q.fresh_within=0s"},
    {"tables.t.file_size={exponential: 5MB}"},
    {"tables.t.file_size={choice: [1MB, 9MB]}"},
    {"tables.t.file_size.uniform=[1MB, 8MB]"},

    {"queries.q.joins={tables: u}"},
    {"queries.q.read_delay=9s"},
    {"queries.q.without_settings=9%"},
    {"queries.q.arrival.poisson=2/s"},
    {"queries.q.arrival.bursts.size=3"},
    {"queries.q.arrival.bursts.over=9s"},
    {"queries.q.arrival.day_night.peak_at=0s"},
    {"queries.q.arrival.day_night.peak_to_trough=2"},
    {"queries.job.arrival.after=ddl"},
    {"queries.job.arrival.delay=6s"},
    {"queries.job.arrival.per_write=2"},
    {"queries.job.arrival={before: w, delay: 1s}"},
    {"queries.q.arrival.by_hour=[2,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]"},
    {"queries.q.arrival.by_day=[2,1,1,1,1,1,1]"},
    {"queries.q.joins={tables: u}", "queries.q.joins.chance=50%"},
    {"queries.q.sometimes={chance: 50%, select: all}"},
    {"tables.t.fresh_within=1m", "queries.job.fresh_within=0s", "queries.q.stream=job"},
    {"tables.u.partitioned=true"},
    {"queries.q.popularity.zipf=2"},
    {"queries.q.popularity.drift.by=2"},
    {"queries.q.select.recent.half_life=3"},
    {"queries.job.select.range.back=1"},
    {"queries.q.select={latest: 1}"},
    {"queries.q.select={oldest: 1}"},
    {"queries.q.select={random: 2}"},
    {"queries.q.repeats.0.chance=20%"},
    {"queries.q.repeats.0.gap=30s"},
    {"queries.q.settings.files.enabled=false"},

    {"writes.w.schedule.every=2m"},
    {"writes.w.schedule.at=0s"},
    {"writes.w.schedule.jitter=9s"},
    {"writes.w.action=replace_files"},
    {"writes.w.select=all"},
    {"writes.w.file_size={grow: 9%}"},
    {"writes.w.row_size=90B"},
    {"writes.move.retention=1m"},
    {"writes.w.takes=20s"},
    {"writes.w.commit=file_by_file"},
    {"writes.w.intermediate.rows=10%"},
    {"writes.w.intermediate.lasts=20s"},
    {"writes.w.own=true"},

    {"metastore.preset=glue"},
    {"metastore.workers=1"},
    {"metastore.latency.lognormal.median=50ms"},
    {"metastore.latency.lognormal.p99=2s"},
    {"metastore.price_per_million=1"},
    {"metastore.rate_limit=3/s"},
    {"metastore.timeout=1s"},
    {"metastore.attempts=1"},
    {"metastore.outages.0.lasts=9s"},
    {"metastore.slow_periods.0.factor=9"},
    {"metastore.backoff=1s"},
    {"metastore.max_backoff=200ms"},
    {"metastore.batch_size=1"},
    {"metastore.names_per_page=2"},
    {"metastore.names_extra=9ms"},
    {"metastore.per_name=1ms"},
    {"metastore.partitions_extra=9ms"},
    {"metastore.per_partition=1ms"},
    {"object_store.page_size=1"},
    {"object_store.per_file=9ms"},
    {"object_store.throughput=1MB/s"},
    {"reader.recheck_length=true", "object_store.head_price_per_million=9"},

    {"reader.preset=etag_checked"},
    {"reader.change_detection=none"},
    {"reader.pinned_at=listing"},
    {"reader.read_limit=listed_length"},
    {"reader.attempts=1"},
    {"reader.preset=listed_length", "reader.parser_mode=failfast"},
    {"reader.ignore_missing_files=true"},
    {"reader.ignore_corrupt_files=true"},
    {"tables.t.format=csv_gzip", "reader.read_gzip_whole=true"},
    {"reader.max_split_size=1MB", "reader.fail_past_end=true"},
    {"reader.footer_at_listed_length=true"},
    {"reader.small_parquet_size=1GB"},
    {"tables.u.format=orc", "reader.small_orc_size=1GB"},
    {"reader.row_group_by=first_byte"},
    {"reader.fixed_split_size=1MB"},
    {"reader.get_interruptions=0/s"},
    {"reader.max_split_size=1GB", "reader.parallelism=1"},
    {"reader.task_slots=1"},
    {"reader.max_split_size=1MB"},
    {"reader.open_cost=1MB"},
    {"reader.actions=1"},
    {"reader.action_gap=9s"},
    {"reader.wait_for_marker=true"},
    {"reader.staging_copy=true"},
    {"reader.recheck_length=true"},

    {"cluster.nodes=3"},
    {"cluster.routing=by_table"},
    {"cluster.restarts={at: 5m}"},
    {"weights.schema=1kB"},
    {"weights.name=1kB"},
    {"weights.partition=1kB"},
    {"weights.file=1kB"},
    {"planning.statistics_for=all", "weights.statistics=2kB"},

    {"capacity=30kB"},
    {"eviction=fifo"},
    {"enabled=false"},
    {"only_tables=t_0"},
    {"ttl=10s"},
    {"expire=after_access"},
    {"purge=lazy"},
    {"ttl_jitter=50%"},
    {"adaptive_ttl.by=change_rate"},
    {"adaptive_ttl.factor=10%"},
    {"adaptive_ttl.min=30s"},
    {"refresh_after=5s"},
    {"coalesce=false"},
    {"refresh_every=20s"},
    {"refresh_idle=5s"},
    {"refresh_threads=1"},
    {"invalidate_on=perfect"},
    {"refresh_table.every=1s", "overlapping_load=discard"},
    {"refresh_table.at=1m"},
    {"ttl_from=loader"},
    {"tiers.partitions.ttl=5s"},
    {"tiers.partition_names.ttl=5s"},
    {"planning.statistics_for=all", "tiers.statistics.ttl=5s"},
    {"tables.u.table_format=iceberg"},
    {"tables.u.table_format=iceberg", "weights.metadata_byte=3B"},
    {"tables.u.table_format=iceberg", "metastore.returns_metadata=true"},
    {"tables.u.table_format=iceberg", "tiers.metadata_files.ttl=5s"},
    {"writes.x={tables: u, schedule: {every: 10s}, action: expire_snapshots}",
     "writes.x.older_than=0s"},
    {"writes={x: {tables: t, schedule: {every: 10s}, action: commit_snapshot}, "
     "w: {tables: u, schedule: {every: 1m}, action: append_file}}",
     "queries={q: {tables: t, arrival: {poisson: 1/s}, select: {oldest: 1}}}",
     "writes.x.outdates_every_query=true"},
    {"cache_missing=true"},
    {"dropped_with_schema=true"},
    {"min_calls=2"},
    {"policies.p.tables.t.ttl=5s"},
    {"queries.q.joins={tables: u}", "policies.p.tables.t.ttl=5s",
     "policies.p.strictest_in_joins=true"},
    {"policies.p.reader.actions=1"},
    {"events.poll=9s"},
    {"events.lag=9s"},
    {"events.loss=50%"},
    {"enable_hive_schema_cache=0"},
    {"enable_hive_partition_name_cache=0"},
    {"enable_hive_partition_cache=0"},
    {"enable_hive_remote_file_cache=0"},
    {"queries.q.settings={}", "hive_schema_cache_ttl=5"},
    {"hive_partition_name_cache_ttl=5"},
    {"hive_partition_cache_ttl=5"},
    {"hive_remote_file_cache_ttl=5"},
};

std::vector<std::optional<double>> summary_after(std::span<const std::string> assignments) {
  ScenarioSource source{"busy", parse_yaml(kBusyScenario, "busy.yaml")};
  for (const std::string& assignment : assignments) {
    apply_assignment(source.setting, assignment);
  }
  const Results results = results_of(source);
  std::vector<std::optional<double>> values;
  for (const Estimate& estimate : results.cells.front().summary.estimates) {
    values.push_back(estimate.value);
  }
  return values;
}

void collect_key_names(const Shape& shape, std::set<std::string>& names) {
  // These do not shape the model, or need a log; each has tests of its own.
  static const std::set<std::string> kElsewhere{
      "version",  "baseline",   "sweep",   "expect",
      "replay",   "catalog",    "match",   "follow_logged_settings",
      "planning", "own_writes", "formats", "lacks_formats",
      "history",  "config"};
  if (!kElsewhere.contains(shape.name)) {
    names.insert(shape.name);
    for (const Shape& part : shape.parts) {
      collect_key_names(part, names);
    }
  }
}

}  // namespace

TEST_CASE("every key changes the results") {
  const auto unchanged = summary_after({});
  for (const std::span<const std::string> trial : kKeyTrials) {
    INFO(trial.back());
    const bool differs =
        summary_after(trial) !=
        (trial.size() == 1 ? unchanged : summary_after(trial.first(trial.size() - 1)));
    CHECK(differs);
  }
}

TEST_CASE("no key is left untried") {
  std::set<std::string> untried;
  collect_key_names(Codec<Scenario>::shape(), untried);
  untried.erase("");
  for (const std::vector<std::string>& trial : kKeyTrials) {
    const std::string& text = trial.back();
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t end = std::min(text.find_first_of(".={:", start), text.size());
      untried.erase(text.substr(start, end - start));
      start = end + 1;
    }
  }
  CAPTURE(untried);
  CHECK(untried.empty());
}

}  // namespace lakesim
