version: 1
seed: 1
warmup: 0s
replications: 1
catalog: /path/to/catalog.csv
replay:
  - file: /path/to/events.csv
    skip_malformed: false
    query_window: 1s
    read_delay: 0s
    select: {latest: 2}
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
  trino:
    capacity: unlimited
    eviction: guava
    enabled: true
    ttl: 5m
    expire: after_write
    purge: lazy
    ttl_jitter: 0%
    refresh_after: never
    coalesce: true
    refresh_every: never
    refresh_idle: never
    invalidate_on: [own_writes]
    overlapping_load: discard
    ttl_from: both
    tiers:
      schema: {capacity: 20000}
      partition_names: {capacity: 20000}
      partitions: {capacity: 20000, coalesce: false, refresh_after: never}
      files: {capacity: 1GiB, coalesce: false, refresh_after: never}
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: 10
    follow_logged_settings: false
    reader: {preset: spark, change_detection: none, read_limit: end_of_file, attempts: 1}
  bytehouse:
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
