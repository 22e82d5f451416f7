# Apache Doris 3.0.7 to 4.0.3.
title: Doris

preset:
  eviction: wtinylfu
  ttl: 86400s
  expire: after_access
  refresh_after: 600s
  refresh_threads: 64
  invalidate_on: own_writes
  events: {poll: 10s}
  tiers:
    schema: {capacity: 10000}
    partition_names: {capacity: 1000}
    partitions: {capacity: 10000, coalesce: false, refresh_after: never}
    files: {capacity: 10000, coalesce: false}
  planning: {metadata_with_pointer: true}
  formats:
    iceberg:
      tiers:
        schema: {enabled: true, ttl: 24h, refresh_after: 10m}
        metadata_files: {enabled: false, ttl: 48h, refresh_after: never}
  lacks_formats: delta
  reader: {preset: listed_length}

cannot:
  refresh_after: [partitions]
  refresh_every: all
  coalesce: [partitions, files]

syntax: sql
catalog_type: type
blocks:
  hive_catalog:
    format: hive
    catalog_types: hms
    printed_as:
      opening: "-- With your catalog's name:\nALTER CATALOG hive SET PROPERTIES (\n"
      line: '    "{name}" = "{value}"'
      separator: ",\n"
      closing: "\n);\n"
    properties:
      schema.cache.ttl-second:
        {option: ttl, tiers: schema, unit: seconds, zero: off, negative: unset, tuned: true,
         falls_back_to: external_cache_expire_time_seconds_after_access}
      partition.cache.ttl-second:
        {option: ttl, tiers: partition_names, unit: seconds, zero: off, negative: unset,
         tuned: true, falls_back_to: external_cache_expire_time_seconds_after_access}
      file.meta.cache.ttl-second:
        {option: ttl, tiers: files, unit: seconds, zero: off, negative: unset, tuned: true,
         falls_back_to: external_cache_expire_time_seconds_after_access}
      metadata_refresh_interval_sec: {option: refresh_table.every, unit: seconds, zero: unset}
  iceberg_catalog:
    format: iceberg
    catalog_types: iceberg
    printed_as:
      opening: |
        -- With your Iceberg catalog's name. These need Doris 4.0.3:
        ALTER CATALOG iceberg SET PROPERTIES (
      line: '    "{name}" = "{value}"'
      separator: ",\n"
      closing: "\n);\n"
    properties:
      iceberg.table.meta.cache.ttl-second:
        {option: ttl, iceberg: schema, unit: seconds, zero: off, negative: unset, tuned: true,
         falls_back_to: external_cache_expire_time_seconds_after_access}
      iceberg.manifest.cache.enable:
        {option: enabled, iceberg: metadata_files, unit: boolean, default: false, tuned: true}
      iceberg.manifest.cache.ttl-second:
        {option: ttl, iceberg: metadata_files, unit: seconds, default: 172800, tuned: true}
      iceberg.manifest.cache.capacity-mb:
        {option: capacity, iceberg: metadata_files, unit: mebibytes, default: 1024}
      iceberg/metadata_refresh_interval_sec:
        {option: refresh_table.every, iceberg: schema, unit: seconds, zero: unset}
  frontend:
    printed_as: {opening: "# In fe.conf:\n", line: "{name} = {value}"}
    properties:
      external_cache_expire_time_seconds_after_access:
        {option: ttl, tiers: partitions, unit: seconds, default: 86400, tuned: true}
      external_cache_refresh_time_minutes:
        {option: refresh_after, tiers: [schema, partition_names, files], iceberg: schema,
         unit: minutes, default: 10, tuned: true}
      max_external_schema_cache_num:
        {option: capacity, tiers: schema, unit: count, default: 10000, zero: off, tuned: true}
      max_hive_partition_table_cache_num:
        {option: capacity, tiers: partition_names, unit: count, default: 1000, zero: off,
         tuned: true}
      max_hive_partition_cache_num:
        {option: capacity, tiers: partitions, unit: count, default: 10000, zero: off, tuned: true}
      max_external_file_cache_num:
        {option: capacity, tiers: files, unit: count, default: 10000, zero: off, tuned: true}
      max_external_cache_loader_thread_pool_size: {option: refresh_threads, unit: count, default: 64}
      enable_hms_events_incremental_sync:
        {option: invalidate_on, unit: words, default: false,
         words: {true: [events, own_writes], false: [own_writes]}}
      hms_events_polling_interval_ms: {option: events.poll, unit: milliseconds, default: 10000}
