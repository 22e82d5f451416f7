# For how long may Spark's catalog cache serve an old Iceberg snapshot?
#
# The cache keeps a table for 30 s after it was last read. A table that is read more often than that
# never expires, so it never shows a commit, and its queries fail once a clean-up has removed the
# old snapshot's files. Compare `data_age_max_s` of the two groups in tables.csv.
seed: 1
warmup: 1h
duration: 1d

tables:
  hot: {table_format: iceberg, partitions: 30, fresh_within: 5m}
  quiet: {count: 5, table_format: iceberg, partitions: 30, fresh_within: 5m}

queries:
  dashboard: {tables: hot, arrival: {every: 5s}, select: {latest: 1}}
  reports: {tables: quiet, arrival: {poisson: 1/m}, select: {latest: 1}}

writes:
  load: {tables: [hot, quiet], schedule: {every: 10m}, action: append_file}
  compaction: {tables: [hot, quiet], schedule: {every: 6h}, action: compact}
  expiry: {tables: [hot, quiet], schedule: {every: 6h}, action: expire_snapshots, older_than: 1h}

policies:
  spark-default: {preset: spark}
  # spark.sql.catalog.NAME.cache.expiration-interval-ms=10000. It does the hot table no good.
  shorter: {preset: spark, formats: {iceberg: {tiers: {schema: {ttl: 10s}}}}}
  # spark.sql.catalog.NAME.cache-enabled=false
  cache-off: {preset: spark, formats: {iceberg: {tiers: {schema: {enabled: false}}}}}
