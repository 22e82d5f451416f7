version: 1
seed: 1
warmup: 6h
duration: 2d
replications: 3
tables:
  exports:
    count: 20
    partitions: 0
    files_per_partition: 1
    format: csv
    file_size: {uniform: [4MB, 6MB]}
    row_size: 103B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 0s
queries:
  reports:
    tables: [exports]
    popularity: uniform
    select: all
    arrival: {poisson: 10/m}
    read_delay: 1s
    without_settings: 0%
writes:
  export:
    tables: [exports]
    schedule: {poisson: 4/d}
    action: overwrite_in_place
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
  no-remedy:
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
    tiers: {files: {ttl: 1m}}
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
sweep:
  tiers.files.ttl: [1m, 5m, 15m, 1h, 6h]
  queries.reports.read_delay: [1s, 30s, 2m, 10m]
