# Trino 434's Hive, Iceberg and Delta Lake connectors. For Hive tables, every tier but statistics is
# off until it is given a TTL.
title: Trino

preset:
  eviction: guava
  purge: lazy
  invalidate_on: own_writes
  overlapping_load: discard
  refresh_threads: 10
  cache_missing: true
  planning:
    names_by: predicate
    first_batch: 10
    largest_batch: 100
    statistics_for: joins
    missing_partition: fail
    missing_folder: skip
    recheck_empty_folders: true
    writes_look_up_schema: true
    delta_log: probe
  # Its INSERT OVERWRITE, which is replace_files, invalidates nothing.
  tiers:
    schema:
      {enabled: false, ttl: 0s, capacity: 20000, own_writes: {append_file: partition}}
    partition_names:
      {enabled: false, ttl: 0s, capacity: 20000, own_writes: {alter_schema: table}}
    partitions:
      enabled: false
      ttl: 0s
      capacity: 20000
      coalesce: false
      refresh_after: never
      own_writes: &by_partition
        {append_file: partition, add_partition: table, drop_partition: table, alter_schema: table,
         create_table: table, drop_table: table}
    # An entry is a hit only if the table has column statistics, which most tables that other
    # systems write do not. So a call is counted each time; for analysed tables, set min_calls to 0.
    statistics:
      {ttl: 5m, capacity: 20000, coalesce: false, refresh_after: never, min_calls: 1,
       own_writes: *by_partition}
    files:
      {enabled: false, ttl: 1m, capacity: 1GiB, coalesce: false, refresh_after: never,
       own_writes: {replace_files: nothing, refresh_table: nothing}}
  formats:
    iceberg:
      tiers: {schema: {enabled: false}, metadata_files: {enabled: false, ttl: 1h, purge: eager}}
    delta:
      tiers:
        schema:
          {enabled: false, ttl: 0s, refresh_after: never, cache_missing: true, invalidate_on: []}
        files: {enabled: true, only_tables: [], ttl: 5m, invalidate_on: []}
        metadata_files: {ttl: 30m, invalidate_on: []}
  reader: {preset: trino}

cannot:
  refresh_after: [partitions, statistics, files]
  refresh_every: all
  coalesce: [partitions, statistics, files]

syntax: java_properties
catalog_type: connector.name
blocks:
  hive_catalog:
    format: hive
    catalog_types: [hive, hive-hadoop2]
    printed_as:
      opening: "# In the catalog's file, such as etc/catalog/hive.properties:\n"
      line: "{name}={value}"
    properties:
      hive.metastore-cache-ttl:
        {option: ttl, tiers: [schema, partition_names, partitions], unit: duration,
         default: 0s, zero: off, tuned: true}
      hive.metastore-stats-cache-ttl:
        {option: ttl, tiers: statistics, unit: duration, default: 5m, zero: off,
         at_least: hive.metastore-cache-ttl}
      hive.metastore-cache-maximum-size:
        {option: capacity, tiers: [schema, partition_names, partitions, statistics], unit: count,
         default: 20000, zero: off, tuned: true}
      hive.metastore-refresh-interval:
        {option: refresh_after, tiers: [schema, partition_names], unit: duration}
      hive.metastore-refresh-max-threads: {option: refresh_threads, unit: count, default: 10}
      hive.metastore-cache.cache-partitions:
        {option: enabled, tiers: [partition_names, partitions], unit: boolean, default: true}
      hive.metastore-cache.cache-missing:
        {option: cache_missing, tiers: [schema, partition_names], unit: boolean, default: true}
      hive.metastore-cache.cache-missing-partitions:
        {option: cache_missing, tiers: partitions, unit: boolean, default: true,
         falls_back_to: hive.metastore-cache.cache-missing}
      hive.metastore.partition-batch-size.min:
        {option: planning.first_batch, unit: count, default: 10}
      hive.metastore.partition-batch-size.max:
        {option: planning.largest_batch, unit: count, default: 100}
      hive.file-status-cache-tables:
        {option: only_tables, tiers: files, unit: table_patterns, default: "", tuned: true,
         when_empty: "# Remove hive.file-status-cache-tables, so that no listing is cached."}
      hive.file-status-cache-expire-time:
        {option: ttl, tiers: files, unit: duration, default: 1m, zero: off, tuned: true}
      hive.file-status-cache.max-retained-size:
        {option: capacity, tiers: files, unit: data_size, default: 1GB, zero: off, tuned: true}
      fs.native-s3.enabled:
        {option: reader.preset, unit: words, words: {true: trino_native, false: trino},
         default: false, other_names: fs.s3.enabled}
  iceberg_catalog:
    format: iceberg
    catalog_types: iceberg
    printed_as:
      opening: "# In the Iceberg catalog's file, such as etc/catalog/iceberg.properties:\n"
      line: "{name}={value}"
    when_empty: |
      # Nothing to set. Trino 434 keeps no Iceberg metadata from one query to the next.
      # Do not copy the Hive catalog's cache settings here: Trino would refuse to start.
    # Release 434 refuses these, so they are not tuned. Releases that have them default to on.
    properties:
      iceberg.metadata-cache.enabled:
        {option: enabled, iceberg: metadata_files, unit: boolean, default: false,
         turned_on_by: [fs.memory-cache.ttl, fs.memory-cache.max-size]}
      fs.memory-cache.ttl:
        {option: ttl, iceberg: metadata_files, unit: duration, default: 1h, zero: off}
      fs.memory-cache.max-size:
        {option: capacity, iceberg: metadata_files, unit: data_size, default: 200MB, zero: off}
  delta_catalog:
    format: delta
    catalog_types: [delta_lake, delta-lake]
    printed_as:
      opening: |
        # In the Delta Lake catalog's file, such as etc/catalog/delta.properties.
        # These are Trino 434's names. Leave out live-files if your release no longer has it.
      line: "{name}={value}"
    properties:
      delta/hive.metastore-cache-ttl:
        {option: ttl, delta: schema, unit: duration, default: 0s, zero: off, tuned: true}
      delta/hive.metastore-refresh-interval: {option: refresh_after, delta: schema, unit: duration}
      delta.metadata.cache-ttl:
        {option: ttl, delta: files, unit: duration, default: 5m, zero: off, tuned: true}
      delta.metadata.live-files.cache-ttl:
        {option: ttl, delta: metadata_files, unit: duration, default: 30m, zero: off, tuned: true}
