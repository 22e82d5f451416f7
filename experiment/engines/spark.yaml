# Apache Spark 4.1 on file-source tables, in one long-lived session.
eviction: guava
purge: lazy
invalidate_on: own_writes
tiers:
  schema: {capacity: 1000}
  partition_names: {enabled: false}
  partitions: {enabled: false}
  files: {capacity: 250MiB, coalesce: false}
reader: {preset: spark}
