# When memory is short, which eviction policy keeps the dashboards' entries through a backfill?
#
# Dashboards return to the same recent partitions. Backfills sweep through old ones once, and push
# the useful entries out of a cache that goes by recency alone.
seed: 1
warmup: 2h
duration: 6h
replications: 3

tables:
  facts: {count: 300, partitions: 730, files_per_partition: 4}

queries:
  dashboards:
    tables: facts
    arrival: {poisson: 30/m}
    popularity: {zipf: 0.9, drift: {every: 2h, by: 1}}
    select: {latest: 7}
  backfills:
    tables: facts
    arrival: {poisson: 20/h}
    select: {range: {back: {uniform: [7, 600]}, count: 120}}

policies:
  lru: {eviction: lru}
  guava: {eviction: guava}        # four separate LRU segments: Trino, Spark
  fifo: {eviction: fifo}
  clock: {eviction: clock}
  lfu: {eviction: lfu}
  arc: {eviction: arc}
  sieve: {eviction: sieve}
  s3fifo: {eviction: s3fifo}
  wtinylfu: {eviction: wtinylfu}  # Caffeine: Doris

sweep:
  capacity: [2MiB, 4MiB, 8MiB]    # a policy's key sets it in every policy
