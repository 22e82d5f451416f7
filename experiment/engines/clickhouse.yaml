# ClickHouse's cache of Iceberg metadata files. By default each query asks for the table's pointer.
title: ClickHouse

preset:
  eviction: slru
  tiers:
    metadata_files: {capacity: 1000}
  formats:
    iceberg:
      tiers: {schema: {enabled: false, ttl: 0s}}
  lacks_formats: [hive, delta]
  reader: {preset: etag_checked}

syntax: sql
blocks:
  query:
    format: iceberg
    printed_as:
      opening: "-- At the end of each query of Iceberg tables:\nSETTINGS\n"
      line: "    {name} = {value}"
      separator: ",\n"
    properties:
      use_iceberg_metadata_files_cache:
        {option: enabled, iceberg: [schema, metadata_files], unit: bit, default: 1}
      iceberg_metadata_staleness_ms:
        {option: ttl, iceberg: schema, unit: milliseconds, default: 0, zero: off, tuned: true}
  server:
    format: iceberg
    printed_as:
      opening: "<!-- In the server's configuration: -->\n<clickhouse>\n"
      line: "    <{name}>{value}</{name}>"
      closing: "\n</clickhouse>\n"
    properties:
      iceberg_metadata_files_cache_max_entries:
        {option: capacity, iceberg: metadata_files, unit: count, default: 1000, zero: off,
         tuned: true}
not_modelled: [iceberg_metadata_async_prefetch_period_ms]
