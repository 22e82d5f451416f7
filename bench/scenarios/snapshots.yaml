# The tables and queries of warehouse.yaml, with a commit to each table every hour.
seed: 1
duration: 2d
replications: 1
tables:
  facts: {count: 200, partitions: 365, files_per_partition: 8, table_format: iceberg}
queries:
  dashboards: {tables: facts, arrival: {poisson: 5/s}, popularity: {zipf: 1.0}, select: {latest: 30}, read_delay: 2s}
  scans: {tables: facts, arrival: {poisson: 1/m}, read_delay: 10s}
writes:
  daily: {tables: facts, schedule: {every: 1d}, action: add_partition}
  load: {tables: facts, schedule: {poisson: 1/h}, action: append_file}
policies:
  per-tier: {capacity: 256MiB, ttl: 900s, tiers: {metadata_files: {ttl: 6h}}}
