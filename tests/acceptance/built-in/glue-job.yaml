expect:
  - {policy: no-cache, metric: short_read_rate, min: 0.2%, max: 3%}
  - {policy: no-cache, metric: failed_rate, max: 0}
  - {policy: wait-for-marker, metric: short_read_rate, max: 0}
