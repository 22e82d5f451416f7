version: 1
seed: 1
warmup: 6h
duration: 3d
replications: 5
tables:
  hive:
    count: 20
    partitions: 365
    files_per_partition: 4
    format: csv
    file_size: 5MB
    row_size: 100B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 30m
  iceberg:
    count: 20
    table_format: iceberg
    history:
      written_by: spark
      columns: 20
      merge_manifests_at: 100
      checkpoint_every: 10
      log_retention: 30d
    partitions: 365
    files_per_partition: 4
    format: parquet
    file_size: 5MB
    row_size: 100B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 30m
queries:
  on-hive:
    tables: [hive]
    popularity: uniform
    select: {latest: 7}
    arrival: {poisson: 5/m}
    read_delay: 10s
    without_settings: 0%
  on-iceberg:
    tables: [iceberg]
    popularity: uniform
    select: {latest: 7}
    arrival: {poisson: 5/m}
    read_delay: 10s
    without_settings: 0%
writes:
  new-day:
    tables: [hive, iceberg]
    schedule: {every: 1d}
    action: add_partition
    retention: never
    takes: 0s
    commit: atomic
    own: false
  rewrite:
    tables: [hive, iceberg]
    schedule: {every: 1h, jitter: 5m}
    action: overwrite_in_place
    retention: never
    takes: 0s
    commit: atomic
    own: false
  expiry:
    tables: [iceberg]
    schedule: {every: 1d}
    action: expire_snapshots
    retention: never
    older_than: 1d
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
  workers: unlimited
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
  ttl-15m:
    capacity: unlimited
    eviction: lru
    enabled: true
    ttl: 15m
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
    tiers: {metadata_files: {ttl: 6h}}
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
