# ByteHouse's Hive metadata cache, with all four switches on.
title: ByteHouse

preset:
  tiers:
    schema: {ttl: 900s}
    partition_names: {ttl: 900s}
    partitions: {ttl: 21600s}
    files: {ttl: 21600s}
  lacks_formats: [iceberg, delta]
  reader: {preset: etag_checked}

syntax: sql
takes_settings_by_query: true
blocks:
  query:
    format: hive
    printed_as:
      - opening: "-- At the end of each query:\nSETTINGS\n"
        line: "    {name} = {value}"
        separator: ",\n"
      - opening: "<!-- Or once, in a SQL parameter group: -->\n<sql_parameters>\n"
        line: "    <{name}>{value}</{name}>"
        closing: "\n</sql_parameters>\n"
    properties:
      enable_hive_schema_cache:
        {option: enabled, tiers: schema, unit: bit, default: 1, tuned: true, in_any_policy: true}
      hive_schema_cache_ttl:
        {option: ttl, tiers: schema, unit: seconds, default: 900, tuned: true, in_any_policy: true}
      enable_hive_partition_name_cache:
        {option: enabled, tiers: partition_names, unit: bit, default: 1, tuned: true,
         in_any_policy: true}
      hive_partition_name_cache_ttl:
        {option: ttl, tiers: partition_names, unit: seconds, default: 900, tuned: true,
         in_any_policy: true}
      enable_hive_partition_cache:
        {option: enabled, tiers: partitions, unit: bit, default: 1, tuned: true, in_any_policy: true}
      hive_partition_cache_ttl:
        {option: ttl, tiers: partitions, unit: seconds, default: 21600, tuned: true,
         in_any_policy: true}
      enable_hive_remote_file_cache:
        {option: enabled, tiers: files, unit: bit, default: 1, tuned: true, in_any_policy: true}
      hive_remote_file_cache_ttl:
        {option: ttl, tiers: files, unit: seconds, default: 21600, tuned: true, in_any_policy: true}
