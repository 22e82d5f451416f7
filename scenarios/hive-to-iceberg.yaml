# What does moving a Hive table to Iceberg do to load and to lost rows?
#
# Two groups get the same queries and the same hourly rewrite of their newest partition. In Hive the
# rewrite overwrites files in place, so a cached listing loses rows. In Iceberg it is a commit, so a
# cached pointer gives a whole, older table. Compare the groups in tables.csv.
seed: 1
warmup: 6h
duration: 3d

tables:
  hive: {count: 20, partitions: 365, files_per_partition: 4, format: csv, file_size: 5MB, fresh_within: 30m}
  iceberg: {count: 20, table_format: iceberg, partitions: 365, files_per_partition: 4, file_size: 5MB, fresh_within: 30m}

queries:
  on-hive: {tables: hive, arrival: {poisson: 5/m}, select: {latest: 7}, read_delay: 10s}
  on-iceberg: {tables: iceberg, arrival: {poisson: 5/m}, select: {latest: 7}, read_delay: 10s}

writes:
  new-day: {tables: [hive, iceberg], schedule: {every: 1d}, action: add_partition}
  rewrite: {tables: [hive, iceberg], schedule: {every: 1h, jitter: 5m}, action: overwrite_in_place}
  expiry: {tables: iceberg, schedule: {every: 1d}, action: expire_snapshots, older_than: 1d}

policies:
  no-cache: {enabled: false}
  ttl-15m: {ttl: 15m, tiers: {metadata_files: {ttl: 6h}}}
