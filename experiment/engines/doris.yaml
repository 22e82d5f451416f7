# Apache Doris 3.0.7 to 4.0.3.
eviction: wtinylfu
ttl: 86400s
expire: after_access
refresh_after: 600s
refresh_threads: 64
invalidate_on: own_writes
tiers:
  schema: {capacity: 10000}
  partition_names: {capacity: 1000}
  partitions: {capacity: 10000, coalesce: false, refresh_after: never}
  files: {capacity: 100000, coalesce: false}
reader: {preset: listed_length}
