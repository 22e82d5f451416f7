expect:
  - {at: {tiers.files.ttl: 1m, queries.reports.read_delay: 1s}, metric: short_read_rate, max: 0.1%}
  - {policy: no-remedy, at: {tiers.files.ttl: 6h}, metric: short_read_rate, min: 15%}
  - {policy: no-remedy, at: {queries.reports.read_delay: 10m}, metric: short_read_rate, min: 1%}
