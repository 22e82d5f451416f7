expect:
  - {policy: lru, at: {capacity: 2MiB}, metric: hit_rate, max: 33%}
  - {policy: s3fifo, at: {capacity: 2MiB}, metric: hit_rate, min: 38%}
  - {policy: wtinylfu, at: {capacity: 2MiB}, metric: hit_rate, min: 38%}
