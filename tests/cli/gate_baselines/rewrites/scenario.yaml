version: 1
seed: 1
warmup: 6h
duration: 3d
replications: 5
tables:
  t:
    count: 200
    partitions: 30
    files_per_partition: 1
    format: parquet
    file_size: 128MB
    row_size: 100B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 1h
queries:
  q:
    tables: [t]
    popularity: uniform
    select: {latest: 7}
    arrival: {poisson: 20/m}
    read_delay: 0s
    without_settings: 0%
writes:
  w:
    tables: [t]
    schedule: {poisson: 3.8580246913580248e-06/s}
    action: replace_files
    retention: never
    takes: 0s
    commit: atomic
    own: false
metastore:
  preset: hive
  workers: 200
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
weights: {schema: 4KiB, name: 64B, partition: 2KiB, file: 500B}
policies:
  prod:
    capacity: unlimited
    eviction: lru
    enabled: true
    ttl: never
    expire: after_write
    purge: eager
    ttl_jitter: 0%
    refresh_after: never
    coalesce: true
    refresh_every: never
    refresh_idle: never
    overlapping_load: keep
    ttl_from: both
    tiers:
      schema: {ttl: 900s}
      partition_names: {ttl: 900s}
      partitions: {ttl: 21600s}
      files: {ttl: 21600s}
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: unlimited
    follow_logged_settings: false
    reader: {preset: etag_checked}
    hive_remote_file_cache_ttl: 5m
