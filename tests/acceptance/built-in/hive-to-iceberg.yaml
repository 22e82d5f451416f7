expect:
  - {policy: ttl-15m, tables: hive, metric: short_read_rate, min: 0.05}
  - {policy: ttl-15m, tables: iceberg, metric: acceptable_rate, min: 1}
  - {tables: iceberg, metric: list_calls_per_s, max: 0}
