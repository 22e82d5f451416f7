# Apache Spark 4.1 on file-source, Iceberg and Delta tables, in one long-lived session.
title: Spark

preset:
  eviction: guava
  purge: lazy
  invalidate_on: own_writes
  own_writes: table
  planning: {partitions_with_names: true, metadata_with_pointer: true}
  # Spark asks the metastore for the table, and for its partitions, on every query. Its cached
  # relation still supplies the schema, and owns the table's listings.
  tiers:
    schema: {capacity: 1000, min_calls: 3}
    partition_names: {enabled: false, min_calls: 4}
    partitions: {enabled: false}
    files: {capacity: 250MiB, coalesce: false, dropped_with_schema: true}
  # A replaced metadata file is never read again, so it is purged when it expires.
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
  reader: {preset: spark}

cannot:
  enabled: [partition_names, partitions]
  refresh_after: all
  refresh_every: all
  coalesce: [files]

syntax: java_properties
prefix: spark.
blocks:
  defaults:
    format: hive
    printed_as: {opening: "# In spark-defaults.conf:\n", line: "{name} {value}"}
    properties:
      spark.sql.metadataCacheTTLSeconds:
        {option: ttl, tiers: [schema, files], unit: seconds, default: -1, zero: never,
         negative: never, tuned: true}
      spark.sql.filesourceTableRelationCacheSize:
        {option: capacity, tiers: schema, unit: count, default: 1000, zero: off, tuned: true}
      spark.sql.hive.filesourcePartitionFileCacheSize:
        {option: capacity, tiers: files, unit: bytes, default: 262144000, zero: off, tuned: true}
  iceberg_catalog:
    format: iceberg
    declared_by: spark.sql.catalog.NAME
    printed_as:
      opening: |
        # For Iceberg tables, in spark-defaults.conf, with your catalog's name.
        # Each read restarts a cached table's interval: one that is read more often never shows a commit.
      line: "{name} {value}"
    properties:
      spark.sql.catalog.NAME.cache-enabled:
        {option: enabled, iceberg: schema, unit: boolean, default: true, tuned: true}
      spark.sql.catalog.NAME.cache.expiration-interval-ms:
        {option: ttl, iceberg: schema, unit: milliseconds, default: 30000, zero: off,
         negative: never, tuned: true}
      spark.sql.catalog.NAME.io.manifest.cache-enabled:
        {option: enabled, iceberg: metadata_files, unit: boolean, default: false, tuned: true}
      spark.sql.catalog.NAME.io.manifest.cache.expiration-interval-ms:
        {option: ttl, iceberg: metadata_files, unit: milliseconds, default: 60000, zero: never,
         tuned: true}
      spark.sql.catalog.NAME.io.manifest.cache.max-total-bytes:
        {option: capacity, iceberg: metadata_files, unit: bytes, default: 104857600}
  delta_log:
    format: delta
    printed_as: {opening: "# For Delta tables, in spark-defaults.conf:\n", line: "{name} {value}"}
    properties:
      spark.databricks.delta.delta.log.cacheRetentionMinutes:
        {option: ttl, delta: metadata_files, unit: minutes, default: 60, zero: off, tuned: true}
not_modelled:
  - spark.sql.hive.manageFilesourcePartitions
  - spark.sql.hive.metastorePartitionPruning
  - spark.databricks.delta.stalenessLimit
