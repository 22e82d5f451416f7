# What do streaming commits cost a planner, with and without compaction?
#
# A stream commits once a minute, and its fast appends never merge manifests. So a query on the
# newest partition opens a manifest for each minute of its life, unless a compaction replaces them.
# Compare `get_calls_per_s` and `planning_mean_s` of the groups in tables.csv.
seed: 1
warmup: 6h
duration: 2d

tables:
  never-compacted: &table
    count: 2
    table_format: iceberg
    history: {merge_manifests_at: unlimited}
    partitions: 30
    file_size: 2MB
    fresh_within: 5m
  compacted-hourly: *table
  delta: {count: 2, table_format: delta, partitions: 30, file_size: 2MB, fresh_within: 5m}

queries:
  dashboards:
    tables: &all [never-compacted, compacted-hourly, delta]
    arrival: {poisson: 2/m}
    select: {latest: 1}

writes:
  new-partition: {tables: *all, schedule: {every: 6h}, action: add_partition}
  stream: {tables: *all, schedule: {every: 1m}, action: append_file}
  compaction: {tables: compacted-hourly, schedule: {every: 1h}, action: compact}

object_store: {workers: 32}         # an engine opens only so many manifests at once

policies:
  no-cache: {enabled: false}
  # Metadata files never change, so caching them alone gives no stale answer.
  metadata-files: {enabled: false, tiers: {metadata_files: {enabled: true, ttl: 1h, capacity: 200MiB}}}
