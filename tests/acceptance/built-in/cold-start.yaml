expect:
  - {policy: no-coalescing, metric: metastore_queue_peak, min: 200}
  - {policy: coalescing, metric: metastore_queue_peak, max: 150}
