expect:
  - {policy: marker, tables: in-place, metric: short_read_rate, min: 5%}
  - {policy: recheck-length, tables: in-place, metric: short_read_rate, max: 2%}
  - {policy: staging-copy, tables: in-place, metric: short_read_rate, max: 2%}
  - {policy: etag-check, tables: in-place, metric: failed_rate, min: 5%}
  - {policy: version-pinning, tables: in-place, metric: short_read_rate, max: 2%}
  - {policy: marker-and-pinning, tables: in-place, metric: short_read_rate, max: 0}
  - {policy: no-remedy, tables: partition-per-run, metric: acceptable_rate, min: 100%}
  - {policy: no-remedy, tables: snapshots, metric: acceptable_rate, min: 100%}
  - {policy: no-remedy, tables: snapshots-kept-5m, metric: failed_rate, min: 3%}
