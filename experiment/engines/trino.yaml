# Trino's Hive connector. Every tier is off until it is given a TTL.
title: Trino

preset:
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

syntax: java_properties
catalog_type: {property: connector.name, values: [hive, hive-hadoop2]}
blocks:
  hive_catalog:
    printed_as:
      opening: "# In the catalog's file, such as etc/catalog/hive.properties:\n"
      line: "{name}={value}"
    properties:
      hive.metastore-cache-ttl:
        {option: ttl, tiers: &metastore [schema, partition_names, partitions], unit: duration,
         default: 0s, zero: off, tuned: true}
      hive.metastore-cache-maximum-size:
        {option: capacity, tiers: *metastore, unit: count, default: 20000, zero: off, tuned: true}
      hive.metastore-refresh-interval:
        {option: refresh_after, tiers: [schema, partition_names], unit: duration}
      hive.metastore-refresh-max-threads: {option: refresh_threads, unit: count, default: 10}
      hive.metastore-cache.cache-partitions:
        {option: enabled, tiers: [partition_names, partitions], unit: boolean, default: true}
      hive.file-status-cache-tables:
        {option: only_tables, tiers: files, unit: table_patterns, default: "", tuned: true,
         when_empty: "# Remove hive.file-status-cache-tables, so that no listing is cached."}
      hive.file-status-cache-expire-time:
        {option: ttl, tiers: files, unit: duration, default: 1m, zero: off, tuned: true}
      hive.file-status-cache.max-retained-size:
        {option: capacity, tiers: files, unit: data_size, default: 1GB, zero: off, tuned: true}
