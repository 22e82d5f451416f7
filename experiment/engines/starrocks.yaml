# StarRocks 4.0 on external tables, with an 8 GiB frontend heap.
title: StarRocks

preset:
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
    files: {capacity: 858993459B, eviction: wtinylfu, ttl: 129600s, refresh_every: never}
    metadata_files: {capacity: 858993459B, refresh_after: never, refresh_every: never}
  planning: {metadata_with_pointer: true}
  formats:
    iceberg:
      tiers:
        schema: &pointer {enabled: true, ttl: 24h, refresh_after: 60s, refresh_every: 10m}
        metadata_files: {ttl: 24h, purge: eager}
    delta:
      tiers: {schema: *pointer, files: *pointer, metadata_files: {ttl: 48h, purge: eager}}
  reader: {preset: listed_length}

cannot:
  refresh_every: [files]
  coalesce: [partitions]

syntax: sql
catalog_type: type
blocks:
  hive_catalog:
    format: hive
    catalog_types: [hive, unified]
    printed_as:
      opening: "-- Among the PROPERTIES of CREATE EXTERNAL CATALOG. The ratio is of an 8 GiB heap.\n"
      line: '"{name}" = "{value}"'
      separator: ",\n"
    # The other names are those of fe.conf, which apply to a catalog that sets none of its own.
    properties:
      enable_metastore_cache:
        {option: enabled, tiers: &metastore [schema, partition_names, partitions], unit: boolean,
         default: true, tuned: true}
      metastore_cache_ttl_sec:
        {option: ttl, tiers: *metastore, unit: seconds, default: 86400, zero: off, negative: never,
         tuned: true, other_names: hive_meta_cache_ttl_s}
      metastore_cache_refresh_interval_sec:
        {option: refresh_after, tiers: *metastore, unit: seconds, default: 60, zero: never,
         negative: never, tuned: true, other_names: hive_meta_cache_refresh_interval_s}
      metastore_cache_max_num:
        {option: capacity, tiers: *metastore, unit: count, default: 1000000, zero: off, tuned: true}
      enable_cache_list_names:
        {option: enabled, tiers: partition_names, unit: boolean, default: true}
      enable_remote_file_cache:
        {option: enabled, tiers: files, unit: boolean, default: true, tuned: true}
      remote_file_cache_ttl_sec:
        {option: ttl, tiers: files, unit: seconds, default: 129600, zero: off, negative: never,
         tuned: true, other_names: remote_file_cache_ttl_s}
      remote_file_cache_refresh_interval_sec:
        {option: refresh_after, tiers: files, unit: seconds, default: 60, zero: never,
         negative: never, tuned: true, other_names: remote_file_cache_refresh_interval_s}
      remote_file_cache_memory_ratio:
        {option: capacity, tiers: files, unit: heap_share, worth: 8GiB, default: 0.1, zero: off,
         tuned: true}
  iceberg_catalog:
    format: iceberg
    catalog_types: [iceberg, unified]
    printed_as:
      opening: "-- Among the PROPERTIES of the Iceberg catalog. The ratio is of an 8 GiB heap.\n"
      line: '"{name}" = "{value}"'
      separator: ",\n"
    properties:
      enable_iceberg_metadata_cache:
        {option: enabled, iceberg: [schema, metadata_files], unit: boolean, default: true,
         tuned: true}
      iceberg_meta_cache_ttl_sec:
        {option: ttl, iceberg: [schema, metadata_files], unit: seconds, default: 86400, zero: off,
         tuned: true}
      iceberg_table_cache_refresh_interval_sec:
        {option: refresh_after, iceberg: schema, unit: seconds, default: 60, zero: never,
         tuned: true}
      iceberg_data_file_cache_memory_usage_ratio:
        {option: capacity, iceberg: metadata_files, unit: heap_share, worth: 8GiB, default: 0.1,
         zero: off, tuned: true}
  delta_catalog:
    format: delta
    catalog_types: [deltalake, unified]
    printed_as:
      opening: "-- Among the PROPERTIES of the Delta Lake catalog:\n"
      line: '"{name}" = "{value}"'
      separator: ",\n"
    # The table cache holds the location and the version, and takes the Hive catalog's names.
    properties:
      enable_deltalake_table_cache:
        {option: enabled, delta: &table [schema, files], unit: boolean, default: true, tuned: true}
      delta/metastore_cache_ttl_sec:
        {option: ttl, delta: *table, unit: seconds, default: 86400, zero: off, negative: never,
         tuned: true, other_names: hive_meta_cache_ttl_s}
      delta/metastore_cache_refresh_interval_sec:
        {option: refresh_after, delta: *table, unit: seconds, default: 60, zero: never,
         negative: never, tuned: true, other_names: hive_meta_cache_refresh_interval_s}
      enable_deltalake_json_meta_cache:
        {option: enabled, delta: metadata_files, unit: boolean, default: true}
      deltalake_json_meta_cache_ttl_sec:
        {option: ttl, delta: metadata_files, unit: seconds, default: 172800, zero: off}
  frontend:
    printed_as: {opening: "# In fe.conf:\n", line: "{name} = {value}"}
    properties:
      background_refresh_metadata_interval_millis:
        {option: refresh_every, tiers: *metastore, iceberg: schema, delta: *table,
         unit: milliseconds, default: 600000}
      enable_background_refresh_connector_metadata:
        {option: refresh_every, tiers: *metastore, iceberg: schema, delta: *table, unit: words,
         words: {true: , false: never}, default: true}
      background_refresh_metadata_time_secs_since_last_access_secs:
        {option: refresh_idle, unit: seconds, default: 86400, negative: never}
      enable_hms_events_incremental_sync:
        {option: invalidate_on, unit: words, default: false,
         words: {true: [events, own_writes], false: [own_writes]}}
      hms_events_polling_interval_ms: {option: events.poll, unit: milliseconds, default: 5000}
