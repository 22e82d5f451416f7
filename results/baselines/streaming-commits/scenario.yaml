version: 1
seed: 1
warmup: 6h
duration: 2d
replications: 5
tables:
  never-compacted:
    count: 2
    table_format: iceberg
    history:
      written_by: spark
      columns: 20
      merge_manifests_at: unlimited
      checkpoint_every: 10
      log_retention: 30d
    partitions: 30
    files_per_partition: 1
    format: parquet
    file_size: 2MB
    row_size: 100B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 5m
  compacted-hourly:
    count: 2
    table_format: iceberg
    history:
      written_by: spark
      columns: 20
      merge_manifests_at: unlimited
      checkpoint_every: 10
      log_retention: 30d
    partitions: 30
    files_per_partition: 1
    format: parquet
    file_size: 2MB
    row_size: 100B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 5m
  delta:
    count: 2
    table_format: delta
    history:
      written_by: spark
      columns: 20
      merge_manifests_at: 100
      checkpoint_every: 10
      log_retention: 30d
    partitions: 30
    files_per_partition: 1
    format: parquet
    file_size: 2MB
    row_size: 100B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 5m
queries:
  dashboards:
    tables: [never-compacted, compacted-hourly, delta]
    popularity: uniform
    select: {latest: 1}
    arrival: {poisson: 2/m}
    read_delay: 0s
    without_settings: 0%
writes:
  new-partition:
    tables: [never-compacted, compacted-hourly, delta]
    schedule: {every: 6h}
    action: add_partition
    retention: never
    takes: 0s
    commit: atomic
    own: false
  stream:
    tables: [never-compacted, compacted-hourly, delta]
    schedule: {every: 1m}
    action: append_file
    retention: never
    takes: 0s
    commit: atomic
    own: false
  compaction:
    tables: [compacted-hourly]
    schedule: {every: 1h}
    action: compact
    retention: never
    takes: 0s
    commit: atomic
    own: false
metastore:
  preset: hive
  workers: 32
  latency: {lognormal: {median: 3970us, p99: 7040us}}
  price_per_million: 0
  timeout: never
  attempts: 10
  backoff: 100ms
  max_backoff: 20s
  batch_size: 300
  names_per_page: unlimited
  names_extra: 500us
  per_name: 4400ns
  partitions_extra: 2ms
  per_partition: 32us
  returns_metadata: false
object_store:
  preset: s3
  workers: 32
  latency: {lognormal: {median: 13100us, p99: 41500us}}
  price_per_million: 5
  timeout: never
  attempts: 10
  backoff: 100ms
  max_backoff: 20s
  page_size: 1000
  per_file: 285us
  throughput: 80MB/s
  head_price_per_million: 0.4
reader:
  preset: spark
  change_detection: etag
  pinned_at: open
  read_limit: opened_length
  attempts: 4
  parser_mode: permissive
  ignore_missing_files: false
  ignore_corrupt_files: false
  read_gzip_whole: false
  fail_past_end: false
  footer_at_listed_length: false
  small_parquet_size: 0B
  small_orc_size: 0B
  row_group_by: middle_byte
  fixed_split_size: 0B
  get_interruptions: 0/s
  parallelism: 8
  max_split_size: 128MiB
  open_cost: 4MiB
  actions: 1
  action_gap: 0s
  wait_for_marker: false
  staging_copy: false
  recheck_length: false
cluster: {nodes: 1, routing: round_robin}
weights:
  schema: 4KiB
  name: 64B
  partition: 2KiB
  file: 500B
  statistics: 1KiB
  metadata_byte: 1B
policies:
  no-cache:
    capacity: unlimited
    eviction: lru
    enabled: false
    ttl: never
    expire: after_write
    purge: eager
    ttl_jitter: 0%
    refresh_after: never
    coalesce: true
    cache_missing: false
    dropped_with_schema: false
    min_calls: 0
    refresh_every: never
    refresh_idle: never
    overlapping_load: keep
    ttl_from: both
    planning:
      names_by: table
      partitions_with_names: false
      first_batch: unlimited
      largest_batch: unlimited
      newest_first: false
      statistics_for: none
      statistics_sample: 100
      statistics_load_alone: false
      statistics_repeat_names: false
      missing_partition: skip
      missing_folder: fail
      recheck_empty_folders: false
      writes_look_up_schema: false
      metadata_with_pointer: false
      delta_log: list
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: unlimited
    follow_logged_settings: false
    strictest_in_joins: false
  metadata-files:
    capacity: unlimited
    eviction: lru
    enabled: false
    ttl: never
    expire: after_write
    purge: eager
    ttl_jitter: 0%
    refresh_after: never
    coalesce: true
    cache_missing: false
    dropped_with_schema: false
    min_calls: 0
    refresh_every: never
    refresh_idle: never
    overlapping_load: keep
    ttl_from: both
    tiers: {metadata_files: {enabled: true, ttl: 1h, capacity: 200MiB}}
    planning:
      names_by: table
      partitions_with_names: false
      first_batch: unlimited
      largest_batch: unlimited
      newest_first: false
      statistics_for: none
      statistics_sample: 100
      statistics_load_alone: false
      statistics_repeat_names: false
      missing_partition: skip
      missing_folder: fail
      recheck_empty_folders: false
      writes_look_up_schema: false
      metadata_with_pointer: false
      delta_log: list
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: unlimited
    follow_logged_settings: false
    strictest_in_joins: false
