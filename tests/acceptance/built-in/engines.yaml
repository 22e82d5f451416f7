expect:
  - {policy: trino, metric: hits, max: 0}
  - {policy: trino-10m, metric: staleness_max_s, max: 601s}
  - {policy: bytehouse, metric: short_read_rate, max: 0}
  - {policy: starrocks, metric: hit_rate, min: 99%}
  - {policy: doris, metric: hit_rate, min: 99%}
  - {policy: spark, tier: partitions, metric: hits, max: 0}
  - {policy: spark, metric: short_read_rate, min: 10%}
