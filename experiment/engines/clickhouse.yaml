# ClickHouse's cache of Iceberg metadata files. It asks for a table's pointer on every query.
title: ClickHouse

preset:
  eviction: slru
  tiers:
    metadata_files: {capacity: 1000}
  formats:
    iceberg:
      tiers: {schema: {enabled: false}}
  lacks_formats: [hive, delta]
  reader: {preset: etag_checked}

syntax: sql
blocks:
  server:
    printed_as:
      opening: "<!-- In the server's configuration: -->\n<clickhouse>\n"
      line: "    <{name}>{value}</{name}>"
      closing: "\n</clickhouse>\n"
    properties:
      iceberg_metadata_files_cache_max_entries:
        {option: capacity, tiers: metadata_files, unit: count, default: 1000, zero: off, tuned: true}
