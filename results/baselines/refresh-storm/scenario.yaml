version: 1
seed: 1
warmup: 2h
duration: 2h
replications: 3
tables:
  large:
    partitions: 7395
    files_per_partition: 1
    format: parquet
    file_size: 128MB
    row_size: 100B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 15m
  small:
    partitions: 3065
    files_per_partition: 1
    format: parquet
    file_size: 128MB
    row_size: 100B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 15m
queries:
  reports:
    tables: [large, small]
    popularity: uniform
    select: all
    arrival: {poisson: 2/m}
    read_delay: 0s
    without_settings: 0%
writes:
  loads:
    tables: [large, small]
    schedule: {every: 15m}
    action: add_partition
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
  batch_size: 5000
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
  refresh-60s:
    capacity: unlimited
    eviction: guava
    enabled: true
    ttl: 1d
    expire: after_write
    purge: lazy
    ttl_jitter: 0%
    refresh_after: 1m
    coalesce: true
    cache_missing: false
    dropped_with_schema: false
    min_calls: 0
    refresh_every: 10m
    refresh_idle: 1d
    invalidate_on: [own_writes]
    overlapping_load: keep
    ttl_from: both
    tiers:
      schema: {capacity: 1000000}
      partition_names: {capacity: 1000000}
      partitions: {capacity: 1000000, coalesce: false}
      files: {capacity: 858993459B, eviction: wtinylfu, ttl: 129600s, refresh_every: never}
      metadata_files: {capacity: 858993459B, refresh_after: never, refresh_every: never}
    formats:
      iceberg:
        tiers:
          schema: {enabled: true, ttl: 24h, refresh_after: 60s, refresh_every: 10m}
          metadata_files: {ttl: 24h, purge: eager}
      delta:
        tiers:
          schema: {enabled: true, ttl: 24h, refresh_after: 60s, refresh_every: 10m}
          files: {enabled: true, ttl: 24h, refresh_after: 60s, refresh_every: 10m}
          metadata_files: {ttl: 48h, purge: eager}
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
      metadata_with_pointer: true
      delta_log: list
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: 20
    follow_logged_settings: false
    strictest_in_joins: false
    reader: {preset: listed_length}
  refresh-2h:
    capacity: unlimited
    eviction: guava
    enabled: true
    ttl: 1d
    expire: after_write
    purge: lazy
    ttl_jitter: 0%
    refresh_after: 2h
    coalesce: true
    cache_missing: false
    dropped_with_schema: false
    min_calls: 0
    refresh_every: 10m
    refresh_idle: 1d
    invalidate_on: [own_writes]
    overlapping_load: keep
    ttl_from: both
    tiers:
      schema: {capacity: 1000000}
      partition_names: {capacity: 1000000}
      partitions: {capacity: 1000000, coalesce: false}
      files: {capacity: 858993459B, eviction: wtinylfu, ttl: 129600s, refresh_every: never}
      metadata_files: {capacity: 858993459B, refresh_every: never}
    formats:
      iceberg:
        tiers:
          schema: {enabled: true, ttl: 24h, refresh_every: 10m}
          metadata_files: {ttl: 24h, purge: eager}
      delta:
        tiers:
          schema: {enabled: true, ttl: 24h, refresh_every: 10m}
          files: {enabled: true, ttl: 24h, refresh_every: 10m}
          metadata_files: {ttl: 48h, purge: eager}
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
      metadata_with_pointer: true
      delta_log: list
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: 20
    follow_logged_settings: false
    strictest_in_joins: false
    reader: {preset: listed_length}
  batched-only:
    capacity: unlimited
    eviction: guava
    enabled: true
    ttl: 1d
    expire: after_write
    purge: lazy
    ttl_jitter: 0%
    refresh_after: 1m
    coalesce: true
    cache_missing: false
    dropped_with_schema: false
    min_calls: 0
    refresh_every: 10m
    refresh_idle: 1d
    invalidate_on: [own_writes]
    overlapping_load: keep
    ttl_from: both
    tiers:
      schema: {capacity: 1000000}
      partition_names: {capacity: 1000000}
      partitions: {capacity: 1000000, coalesce: false, refresh_after: never}
      files:
        capacity: 858993459B
        eviction: wtinylfu
        ttl: 129600s
        refresh_every: never
        refresh_after: 2h
      metadata_files: {capacity: 858993459B, refresh_after: never, refresh_every: never}
    formats:
      iceberg:
        tiers:
          schema: {enabled: true, ttl: 24h, refresh_after: 60s, refresh_every: 10m}
          metadata_files: {ttl: 24h, purge: eager}
      delta:
        tiers:
          schema: {enabled: true, ttl: 24h, refresh_after: 60s, refresh_every: 10m}
          files: {enabled: true, ttl: 24h, refresh_after: 60s, refresh_every: 10m}
          metadata_files: {ttl: 48h, purge: eager}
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
      metadata_with_pointer: true
      delta_log: list
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: 20
    follow_logged_settings: false
    strictest_in_joins: false
    reader: {preset: listed_length}
