version: 1
seed: 1
warmup: 2d
duration: 3d
replications: 4
tables:
  facts:
    count: 40
    partitions: 180
    files_per_partition: 4
    format: parquet
    file_size: {uniform: [20MB, 60MB]}
    row_size: 100B
    header_size: 0B
    block_size: 16MB
    fresh_within: 1h
queries:
  dashboards:
    tables: [facts]
    popularity: {zipf: 1}
    select: {latest: 7}
    arrival: {poisson: 6/m}
    read_delay: 2s
    without_settings: 0%
writes:
  daily-load:
    tables: [facts]
    schedule: {every: 1d}
    action: add_partition
    retention: never
    takes: 0s
    commit: atomic
    own: false
  late-data:
    tables: [facts]
    schedule: {poisson: 2/d}
    action: append_file
    retention: never
    takes: 0s
    commit: atomic
    own: false
  rebuilds:
    tables: [facts]
    schedule: {poisson: 0.5/d}
    action: replace_files
    select: {random: 1}
    retention: never
    takes: 0s
    commit: atomic
    own: false
  corrections:
    tables: [facts]
    schedule: {poisson: 0.5/d}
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
  trino:
    capacity: unlimited
    eviction: guava
    enabled: true
    ttl: never
    expire: after_write
    purge: lazy
    ttl_jitter: 0%
    refresh_after: never
    coalesce: true
    cache_missing: true
    dropped_with_schema: false
    min_calls: 0
    refresh_every: never
    refresh_idle: never
    invalidate_on: [own_writes]
    overlapping_load: discard
    ttl_from: both
    tiers:
      schema:
        enabled: false
        ttl: 0s
        capacity: 20000
        own_writes: {append_file: partition}
      partition_names:
        enabled: false
        ttl: 0s
        capacity: 20000
        own_writes: {alter_schema: table}
      partitions:
        enabled: false
        ttl: 0s
        capacity: 20000
        coalesce: false
        refresh_after: never
        own_writes:
          append_file: partition
          add_partition: table
          drop_partition: table
          alter_schema: table
          create_table: table
          drop_table: table
      files:
        enabled: false
        ttl: 1m
        capacity: 1GiB
        coalesce: false
        refresh_after: never
        own_writes: {replace_files: nothing, refresh_table: nothing}
      statistics:
        ttl: 5m
        capacity: 20000
        coalesce: false
        refresh_after: never
        min_calls: 1
        own_writes:
          append_file: partition
          add_partition: table
          drop_partition: table
          alter_schema: table
          create_table: table
          drop_table: table
    formats:
      iceberg:
        tiers:
          schema: {enabled: false}
          metadata_files: {enabled: false, ttl: 1h, purge: eager}
      delta:
        tiers:
          schema:
            enabled: false
            ttl: 0s
            refresh_after: never
            cache_missing: true
            invalidate_on: []
          files: {enabled: true, only_tables: [], ttl: 5m, invalidate_on: []}
          metadata_files: {ttl: 30m, invalidate_on: []}
    planning:
      names_by: predicate
      partitions_with_names: false
      first_batch: 10
      largest_batch: 100
      newest_first: false
      statistics_for: joins
      statistics_sample: 100
      statistics_load_alone: false
      statistics_repeat_names: false
      missing_partition: fail
      missing_folder: skip
      recheck_empty_folders: true
      writes_look_up_schema: true
      metadata_with_pointer: false
      delta_log: probe
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: 10
    follow_logged_settings: false
    strictest_in_joins: false
    reader: {preset: trino}
  trino-10m:
    capacity: unlimited
    eviction: guava
    enabled: true
    ttl: 10m
    expire: after_write
    purge: lazy
    ttl_jitter: 0%
    refresh_after: never
    coalesce: true
    cache_missing: true
    dropped_with_schema: false
    min_calls: 0
    refresh_every: never
    refresh_idle: never
    invalidate_on: [own_writes]
    overlapping_load: discard
    ttl_from: both
    tiers:
      schema: {capacity: 20000, own_writes: {append_file: partition}}
      partition_names: {capacity: 20000, own_writes: {alter_schema: table}}
      partitions:
        capacity: 20000
        coalesce: false
        refresh_after: never
        own_writes:
          append_file: partition
          add_partition: table
          drop_partition: table
          alter_schema: table
          create_table: table
          drop_table: table
      files:
        capacity: 1GiB
        coalesce: false
        refresh_after: never
        own_writes: {replace_files: nothing, refresh_table: nothing}
      statistics:
        capacity: 20000
        coalesce: false
        refresh_after: never
        min_calls: 1
        own_writes:
          append_file: partition
          add_partition: table
          drop_partition: table
          alter_schema: table
          create_table: table
          drop_table: table
    formats:
      iceberg:
        tiers: {schema: {enabled: false}, metadata_files: {enabled: false, purge: eager}}
      delta:
        tiers:
          schema: {enabled: false, refresh_after: never, cache_missing: true, invalidate_on: []}
          files: {enabled: true, only_tables: [], invalidate_on: []}
          metadata_files: {invalidate_on: []}
    planning:
      names_by: predicate
      partitions_with_names: false
      first_batch: 10
      largest_batch: 100
      newest_first: false
      statistics_for: joins
      statistics_sample: 100
      statistics_load_alone: false
      statistics_repeat_names: false
      missing_partition: fail
      missing_folder: skip
      recheck_empty_folders: true
      writes_look_up_schema: true
      metadata_with_pointer: false
      delta_log: probe
    events: {poll: 5s, lag: 0s, loss: 0%}
    refresh_threads: 10
    follow_logged_settings: false
    strictest_in_joins: false
    reader: {preset: trino}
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
    cache_missing: false
    dropped_with_schema: false
    min_calls: 0
    refresh_every: never
    refresh_idle: never
    overlapping_load: keep
    ttl_from: both
    tiers:
      schema: {ttl: 900s}
      partition_names: {ttl: 900s}
      partitions: {ttl: 21600s}
      files: {ttl: 21600s}
    lacks_formats: [iceberg, delta]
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
    reader: {preset: etag_checked}
  starrocks:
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
  doris:
    capacity: unlimited
    eviction: wtinylfu
    enabled: true
    ttl: 1d
    expire: after_access
    purge: eager
    ttl_jitter: 0%
    refresh_after: 10m
    coalesce: true
    cache_missing: false
    dropped_with_schema: false
    min_calls: 0
    refresh_every: never
    refresh_idle: never
    invalidate_on: [own_writes]
    overlapping_load: keep
    ttl_from: both
    tiers:
      schema: {capacity: 10000}
      partition_names: {capacity: 1000}
      partitions: {capacity: 10000, coalesce: false, refresh_after: never}
      files: {capacity: 10000, coalesce: false}
    formats:
      iceberg:
        tiers:
          schema: {enabled: true, ttl: 24h, refresh_after: 10m}
          metadata_files: {enabled: false, ttl: 48h, refresh_after: never}
    lacks_formats: [delta]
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
    events: {poll: 10s, lag: 0s, loss: 0%}
    refresh_threads: 64
    follow_logged_settings: false
    strictest_in_joins: false
    reader: {preset: listed_length}
  spark:
    capacity: unlimited
    eviction: guava
    enabled: true
    ttl: never
    expire: after_write
    purge: lazy
    ttl_jitter: 0%
    refresh_after: never
    coalesce: true
    cache_missing: false
    dropped_with_schema: false
    min_calls: 0
    refresh_every: never
    refresh_idle: never
    invalidate_on: [own_writes]
    own_writes:
      alter_schema: table
      add_partition: table
      drop_partition: table
      append_file: table
      overwrite_in_place: table
      replace_files: table
      move_partition: table
      commit_snapshot: table
      create_table: table
      drop_table: table
      refresh_table: table
      compact: table
      expire_snapshots: table
    overlapping_load: keep
    ttl_from: both
    tiers:
      schema: {capacity: 1000, min_calls: 3}
      partition_names: {enabled: false, min_calls: 4}
      partitions: {enabled: false}
      files: {capacity: 250MiB, coalesce: false, dropped_with_schema: true}
    formats:
      iceberg:
        tiers:
          schema: {enabled: true, ttl: 30s, expire: after_access, min_calls: 0}
          metadata_files: {enabled: false, ttl: 60s, expire: after_access, purge: eager}
      delta:
        tiers:
          schema: {enabled: true, ttl: never}
          files: {enabled: false}
          metadata_files: {ttl: 1h, expire: after_access, purge: eager, own_writes: nothing}
    planning:
      names_by: table
      partitions_with_names: true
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
    refresh_threads: unlimited
    follow_logged_settings: false
    strictest_in_joins: false
    reader: {preset: spark}
