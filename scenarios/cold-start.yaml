# How hard does a restart hit the metastore, and do coalescing and TTL jitter soften it?
#
# All four nodes restart together, five minutes in. Every query then misses at once. Without
# coalescing, each makes its own calls. One TTL later the entries all expire together, and the
# stampede comes again, unless their TTLs differ. See the plot of metastore load over time.
seed: 1
warmup: 10m
duration: 25m
replications: 3

tables:
  facts: {count: 60, partitions: 365, files_per_partition: 4}

queries:
  dashboards:
    tables: facts
    arrival: {poisson: 100/s}
    popularity: {zipf: 1.0}
    select: {latest: 3}

cluster:
  nodes: 4
  restarts: {at: 15m}             # from the start of the warm-up

metastore:                        # a small one, on a remote database
  preset: hive
  workers: 8
  latency: {lognormal: {median: 80ms, p99: 400ms}}

policies:
  no-coalescing: {ttl: 5m, coalesce: false}
  coalescing: {ttl: 5m}
  coalescing-jitter: {ttl: 5m, ttl_jitter: 50%}
