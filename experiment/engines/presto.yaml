# Presto 0.284's Hive connector, whose tiers are off until they are given a TTL, and the Iceberg
# connector of later releases.
title: Presto

preset:
  eviction: guava
  purge: lazy
  invalidate_on: own_writes
  refresh_threads: 100
  cache_missing: true
  planning:
    names_by: predicate
    first_batch: 10
    largest_batch: 100
    newest_first: true
    statistics_for: joins
    statistics_load_alone: true
    statistics_repeat_names: true
    missing_partition: fail
    missing_folder: skip
    writes_look_up_schema: true
    metadata_with_pointer: true
  tiers:
    schema: {enabled: false, ttl: 0s, capacity: 10000}
    partition_names: {enabled: false, ttl: 0s, capacity: 10000}
    partitions:
      {enabled: false, ttl: 0s, capacity: 10000, coalesce: false, own_writes: {add_partition: table}}
    statistics:
      {enabled: false, ttl: 0s, capacity: 10000, coalesce: false,
       own_writes: {append_file: partition, add_partition: table}}
    # Presto's own limit is 0 files. This one, a million, applies once a TTL turns the tier on.
    files: {enabled: false, ttl: 0s, capacity: 500MB, coalesce: false, own_writes: nothing}
    metadata_files: {capacity: 100MiB}
  formats:
    iceberg:
      tiers:
        schema: {enabled: false}
        metadata_files: {ttl: 60s, expire: after_access, purge: eager}
  lacks_formats: delta
  reader: {preset: trino}

cannot:
  refresh_after: [files]
  refresh_every: all
  coalesce: [partitions, statistics, files]

syntax: java_properties
catalog_type: connector.name
blocks:
  hive_catalog:
    format: hive
    catalog_types: hive-hadoop2
    printed_as:
      opening: "# In the catalog's file, such as etc/catalog/hive.properties:\n"
      line: "{name}={value}"
    properties:
      hive.metastore-cache-ttl:
        {option: ttl, tiers: &metastore [schema, partition_names, partitions, statistics],
         unit: duration, default: 0s, zero: off, tuned: true}
      hive.metastore-cache-maximum-size:
        {option: capacity, tiers: *metastore, unit: count, default: 10000, zero: off, tuned: true}
      # Presto refuses to start with a TTL and no interval, so "never" is printed as the TTL.
      hive.metastore-refresh-interval:
        {option: refresh_after, tiers: *metastore, unit: duration, default: 0s, zero: never,
         never_from: hive.metastore-cache-ttl}
      hive.metastore-refresh-max-threads: {option: refresh_threads, unit: count, default: 100}
      hive.metastore-cache-scope:
        {option: enabled, tiers: [schema, partition_names], unit: words, default: ALL,
         words: {ALL: true, PARTITION: false}}
      hive.metastore.partition-batch-size.min:
        {option: planning.first_batch, unit: count, default: 10}
      hive.metastore.partition-batch-size.max:
        {option: planning.largest_batch, unit: count, default: 100}
      hive.file-status-cache-tables:
        {option: only_tables, tiers: files, unit: table_names, default: "", tuned: true,
         when_empty: "# Remove hive.file-status-cache-tables, so that no listing is cached."}
      hive.file-status-cache-expire-time:
        {option: ttl, tiers: files, unit: duration, default: 0s, zero: off, tuned: true}
      hive.file-status-cache-size:
        {option: capacity, tiers: files, unit: files, worth: 500B, default: 0, zero: off,
         tuned: true, yields_to: hive.file-status-cache.max-retained-size}
      # Later releases limit listings by bytes instead.
      hive.file-status-cache.max-retained-size:
        {option: capacity, tiers: files, unit: data_size, zero: off}
  iceberg_catalog:
    format: iceberg
    catalog_types: iceberg
    printed_as:
      opening: |
        # In the Iceberg catalog's file, such as etc/catalog/iceberg.properties.
        # Presto 0.284 has no manifest cache, so these need a later release.
      line: "{name}={value}"
    properties:
      iceberg.io.manifest.cache-enabled:
        {option: enabled, iceberg: metadata_files, unit: boolean, default: true, tuned: true}
      iceberg.io.manifest.cache.expiration-interval-ms:
        {option: ttl, iceberg: metadata_files, unit: milliseconds, default: 60000, zero: never,
         tuned: true}
      iceberg.io.manifest.cache.max-total-bytes:
        {option: capacity, iceberg: metadata_files, unit: bytes, default: 104857600, tuned: true}
not_modelled: [hive.partition-versioning-enabled]
