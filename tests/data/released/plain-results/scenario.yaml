version: 1
seed: 1
warmup: 10m
duration: 2h
replications: 3
tables:
  t:
    count: 10
    partitions: 5
    files_per_partition: 1
    format: csv
    file_size: {uniform: [1MB, 2MB]}
    row_size: 100B
    header_size: 0B
    block_size: 128MiB
    fresh_within: 0s
queries:
  q:
    tables: [t]
    popularity: uniform
    select: {latest: 2}
    arrival: {poisson: 10/m}
    read_delay: 0s
    without_settings: 0%
writes:
  w:
    tables: [t]
    schedule: {poisson: 1/h}
    action: overwrite_in_place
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
  off:
    capacity: unlimited
    eviction: lru
    enabled: false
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
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: unlimited
    follow_logged_settings: false
  on:
    capacity: 1MiB
    eviction: lru
    enabled: true
    ttl: 5m
    expire: after_write
    purge: eager
    ttl_jitter: 0%
    refresh_after: never
    coalesce: true
    refresh_every: never
    refresh_idle: never
    overlapping_load: keep
    ttl_from: both
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: unlimited
    follow_logged_settings: false
sweep: {queries.q.read_delay: [0s, 1m]}
