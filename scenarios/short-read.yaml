# How does a 6 h file cache turn a race of seconds into hours, and what ends it?
#
# An export job writes a CSV file twice a day. A query plans its byte ranges from the listed
# length, so if the file has since been overwritten by a longer one, it stops early with no error.
# With no cache the listing is seconds old. With a cache it is up to 6 hours old.
#
# The two groups get the same exports and the same queries. Compare them in tables.csv.
seed: 1
warmup: 1d
duration: 7d

tables:
  overwritten:                    # every run writes to the same key
    count: 20
    partitions: 1
    format: csv
    file_size: {uniform: [4MB, 6MB]}
    row_size: 103B
    fresh_within: 15m
  partition-per-run:              # every run writes a partition of its own
    count: 20
    partitions: 1
    format: csv
    file_size: {uniform: [4MB, 6MB]}
    row_size: 103B
    fresh_within: 15m

queries:
  reports:
    tables: [overwritten, partition-per-run]
    arrival: {poisson: 10/m}
    select: {latest: 1}
    read_delay: 10s

writes:
  in-place: {tables: overwritten, schedule: {every: 12h, jitter: 1h}, action: overwrite_in_place}
  per-run: {tables: partition-per-run, schedule: {every: 12h, jitter: 1h}, action: add_partition}

policies:
  no-cache: {enabled: false}
  files-15m: {ttl: 15m, tiers: {partitions: {ttl: 6h}}}
  files-6h: {ttl: 15m, tiers: {partitions: {ttl: 6h}, files: {ttl: 6h}}}
