# 100,000 tables of 1,000 partitions, nearly all of them never read.
seed: 1
duration: 1d
replications: 1
tables:
  facts: {count: 100000, partitions: 1000, files_per_partition: 8, format: csv, file_size: {uniform: [4MB, 6MB]}}
queries:
  dashboards: {tables: facts, arrival: {poisson: 5/s}, popularity: {zipf: 1.0}, select: {latest: 7}, read_delay: 2s}
  probes: {tables: facts, arrival: {poisson: 1/s}, select: {random: 3}}
writes:
  daily: {tables: facts, schedule: {every: 1d}, action: add_partition}
  reload: {tables: facts, schedule: {poisson: 1/d}, action: overwrite_in_place}
policies:
  per-tier: {capacity: 1GiB, ttl: 900s, tiers: {partitions: {ttl: 6h}, files: {ttl: 6h}}}
