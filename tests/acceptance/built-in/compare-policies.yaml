expect:
  - {policy: no-cache, metric: acceptable_rate, min: 99.9%}
  - {policy: pure-lru, metric: stale_query_rate, min: 50%}
  - {policy: pure-ttl, metric: memory_peak_bytes, min: 10MiB}
  - {policy: lru-ttl, metric: memory_peak_bytes, max: 8MiB}
  - {policy: per-tier, metric: hit_rate, min: 75%}
  - {policy: per-tier, metric: short_read_rate, min: 0.5%}
  - {policy: metastore-only, metric: acceptable_rate, min: 99.9%}
  - {policy: metastore-only, metric: metastore_calls_per_s, max: 0.3}
