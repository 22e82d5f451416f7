expect:
  - {policy: no-coalescing, metric: metastore_queue_peak, min: 300}
  - {policy: coalescing, metric: metastore_queue_peak, max: 150}
