# How do short reads grow with the file tier's TTL, and with the delay before reading?
#
# A listing can mislead for as long as it is cached, plus the time from planning to reading. A
# shorter TTL shrinks the first part only. See the plots of short reads along each swept path, and
# their heat map.
seed: 1
warmup: 6h
duration: 2d
replications: 3

tables:
  exports: {count: 20, format: csv, file_size: {uniform: [4MB, 6MB]}, row_size: 103B}

queries:
  reports: {tables: exports, arrival: {poisson: 10/m}}

writes:
  export: {tables: exports, schedule: {poisson: 4/d}, action: overwrite_in_place}

policies:
  no-remedy: {ttl: 15m}

sweep:
  tiers.files.ttl: [1m, 5m, 15m, 1h, 6h]
  queries.reports.read_delay: [1s, 30s, 2m, 10m]
