# One folder of 40,000 files that is overwritten while long scans read it.
seed: 1
duration: 1d
replications: 1
tables:
  export: {files_per_partition: 40000, format: csv, file_size: {uniform: [4MB, 6MB]}}
queries:
  scans: {tables: export, arrival: {poisson: 6/m}}
writes:
  reload: {tables: export, schedule: {every: 1h, at: 15m}, action: overwrite_in_place}
policies:
  ttl: {ttl: 900s}
