# What does each engine's default metadata cache do on the same warehouse?
#
# Every policy is an engine's preset, with that engine's nearest reader. Any key beside `preset`
# overrides it. docs/presets.md gives each one's version, sources and assumptions.
seed: 1
warmup: 2d                        # the longest TTL here is 36 h
duration: 3d
replications: 4

tables:
  facts:
    count: 40
    partitions: 180
    files_per_partition: 4
    format: parquet
    file_size: {uniform: [20MB, 60MB]}
    block_size: 16MB
    fresh_within: 1h

queries:
  dashboards:
    tables: facts
    arrival: {poisson: 6/m}
    popularity: {zipf: 1.0}
    select: {latest: 7}
    read_delay: 2s

writes:                           # all by other engines, as in most lakes
  daily-load: {tables: facts, schedule: {every: 1d}, action: add_partition}
  late-data: {tables: facts, schedule: {poisson: 2/d}, action: append_file}
  rebuilds: {tables: facts, schedule: {poisson: 1/2d}, action: replace_files, select: {random: 1}}
  corrections: {tables: facts, schedule: {poisson: 1/2d}, action: overwrite_in_place}

policies:
  trino: {preset: trino}          # caches nothing until it is given a TTL
  trino-10m: {preset: trino, ttl: 10m}
  bytehouse: {preset: bytehouse}
  starrocks: {preset: starrocks}
  doris: {preset: doris}
  spark: {preset: spark}          # one long-lived session, never refreshed
