# StarRocks 4.0 on external Hive tables, with an 8 GiB frontend heap.
eviction: guava
purge: lazy
ttl: 86400s
refresh_after: 60s
refresh_every: 10m
refresh_idle: 86400s
refresh_threads: 20
invalidate_on: own_writes
tiers:
  schema: {capacity: 1000000}
  partition_names: {capacity: 1000000}
  partitions: {capacity: 1000000, coalesce: false}
  files: {capacity: 819MiB, eviction: wtinylfu, ttl: 129600s, refresh_every: never}
reader: {preset: listed_length}
