# Why can a cache with a 60 s refresh make millions of metastore calls a day, and what cures it?
#
# This has the shape of https://github.com/StarRocks/starrocks/issues/69490: two tables of 7,395
# and 3,065 partitions, one frontend, 8.57 million calls a day. Partitions are loaded in batches,
# but refreshed one call at a time. The report gives no query rate; the one here is assumed.
seed: 1
warmup: 2h
duration: 2h
replications: 3

tables:
  large: {partitions: 7395, fresh_within: 15m}
  small: {partitions: 3065, fresh_within: 15m}

queries:                          # each reads every partition of its table
  reports: {tables: [large, small], arrival: {poisson: 2/m}}

writes:
  loads: {tables: [large, small], schedule: {every: 15m}, action: add_partition}

metastore: {preset: hive, batch_size: 5000}

policies:
  refresh-60s: {preset: starrocks}
  refresh-2h: {preset: starrocks, refresh_after: 2h}    # the default before 3.3
  batched-only:                   # the cure: leave partitions to the batched background pass
    preset: starrocks
    tiers: {partitions: {refresh_after: never}, files: {refresh_after: 2h}}
