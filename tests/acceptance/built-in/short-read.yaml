expect:
  - {policy: no-cache, tables: overwritten, metric: short_read_rate, max: 0.1%}
  - {policy: files-6h, tables: overwritten, metric: short_read_rate, min: 10%}
  - {tables: partition-per-run, metric: short_read_rate, max: 0}
