# Trino's Hive connector. Every tier is off until it is given a TTL.
eviction: guava
purge: lazy
invalidate_on: own_writes
overlapping_load: discard
refresh_threads: 10
tiers:
  schema: {enabled: false, ttl: 0s, capacity: 20000}
  partition_names: {enabled: false, ttl: 0s, capacity: 20000}
  partitions: {enabled: false, ttl: 0s, capacity: 20000, coalesce: false, refresh_after: never}
  files: {enabled: false, ttl: 1m, capacity: 1GiB, coalesce: false, refresh_after: never}
reader: {preset: spark, change_detection: none, read_limit: end_of_file, attempts: 1}
