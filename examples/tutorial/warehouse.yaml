# What the log does not say: the tables' shapes, and how old an answer may be.
warmup: 1d
replay:
  file: events.csv                # made up for the tutorial
  select: {latest: 7}             # its queries name no partitions
  read_delay: 5s

tables:
  facts:
    match: ["sales.*", "web.*"]
    partitions: 90
    files_per_partition: 4
    fresh_within: 30m
  reference:
    match: "ref.*"
    format: csv
    file_size: 5MB
    fresh_within: 1d

policies:
  no-cache: {preset: bytehouse, enabled: false}
  today: {preset: bytehouse}
