# ByteHouse's Hive metadata cache, with all four switches on.
tiers:
  schema: {ttl: 900s}
  partition_names: {ttl: 900s}
  partitions: {ttl: 21600s}
  files: {ttl: 21600s}
reader: {preset: etag_checked}
