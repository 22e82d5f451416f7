# Which of six cache policies suits a typical warehouse?
#
# Dashboards read the last week of 120 fact tables, joined to a dimension; analysts roam further
# back. Each day a fact table gains a partition, and its newest one is appended to or corrected.
# Change the numbers to match your own warehouse. docs/scenarios.md lists every option.
seed: 1
warmup: 12h                       # simulated, not measured; at least the longest TTL
duration: 3d                      # enough for the rare short reads to be counted
replications: 5

tables:
  facts:
    count: 120
    partitions: 365
    files_per_partition: 8
    format: csv
    file_size: {uniform: [4MB, 6MB]}
    row_size: 103B
    fresh_within: 1h              # an answer up to this old is acceptable
  dimensions:
    count: 40
    files_per_partition: 2        # unpartitioned
    file_size: 20MB
    fresh_within: 1d

queries:
  dashboards:
    tables: facts
    arrival: {poisson: 20/m, day_night: {peak_at: 14h, peak_to_trough: 5}}
    popularity: {zipf: 1.0}
    select: {latest: 7}
    joins:
      - {tables: dimensions, popularity: {zipf: 0.8}}
    read_delay: 15s               # from the end of planning to the first read, queueing included
  analysts:
    tables: facts
    arrival: {poisson: 1/m}
    popularity: {zipf: 0.6}
    select: {recent: {half_life: 60, count: {uniform: [7, 90]}}}
    read_delay: 20s

writes:                           # each table follows each schedule on its own
  daily-load: {tables: facts, schedule: {every: 1d, jitter: 30m}, action: add_partition}
  late-data: {tables: facts, schedule: {poisson: 1/d}, action: append_file}
  corrections: {tables: facts, schedule: {poisson: 3/w}, action: overwrite_in_place}
  new-columns: {tables: [facts, dimensions], schedule: {poisson: 1/30d}, action: alter_schema}
  new-members: {tables: dimensions, schedule: {every: 1d}, action: append_file}

metastore: {preset: hive}
object_store: {preset: s3}
reader: {preset: spark}

policies:
  no-cache: {enabled: false}
  pure-lru: {capacity: 32MiB}     # never expires: a hot table stays stale for good
  pure-ttl: {ttl: 15m}            # no capacity: memory follows the traffic
  lru-ttl: {capacity: 8MiB, ttl: 15m}
  per-tier:                       # ByteHouse's default TTLs
    capacity: 32MiB
    tiers:
      schema: {ttl: 900s}
      partition_names: {ttl: 900s}
      partitions: {ttl: 6h}
      files: {ttl: 6h}
  metastore-only:                 # lists the files afresh for each query, as no-cache does
    ttl: 15m
    tiers:
      files: {enabled: false}
