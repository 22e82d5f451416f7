expect:                           # a million calls a day is 11.6 a second
  - {policy: refresh-60s, metric: metastore_calls_per_s, min: 50}
  - {policy: batched-only, metric: metastore_calls_per_s, max: 1}
