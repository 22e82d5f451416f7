version: 1
seed: 1
warmup: 0s
duration: 3650d
replications: 5
tables:
  export:
    partitions: 0
    files_per_partition: 1
    format: csv
    file_size: {uniform: [5600kB, 6MB]}
    row_size: 103B
    header_size: 9B
    block_size: 128MiB
    fresh_within: 0s
queries:
  job:
    tables: [export]
    popularity: uniform
    select: all
    arrival: {after: upstream, delay: 3m}
    read_delay: 20s
    without_settings: 0%
writes:
  upstream:
    tables: [export]
    schedule: {every: 1d, at: 2h}
    action: overwrite_in_place
    retention: never
    takes: {lognormal: {median: 1m, p99: 4m}}
    commit: atomic
    intermediate: {rows: 70%, lasts: 8s}
    own: false
metastore:
  preset: glue
  workers: unlimited
  latency: {lognormal: {median: 50ms, p99: 250ms}}
  price_per_million: 1
  timeout: never
  attempts: 10
  backoff: 100ms
  max_backoff: 20s
  batch_size: 1000
  names_per_page: 1000
  names_extra: 0s
  per_name: 1ms
  partitions_extra: 0s
  per_partition: 1ms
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
  wait-for-marker:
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
    reader: {wait_for_marker: true}
