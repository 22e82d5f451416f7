expect:
  # The hot table's pointer is loaded once, at time 0, so its answer is as old as the run.
  - {policy: spark-default, tables: hot, metric: acceptable_rate, max: 0}
  - {policy: shorter, tables: hot, metric: acceptable_rate, max: 0}
  - {policy: spark-default, tables: hot, metric: failed_rate, min: 0.5}
  - {policy: spark-default, tables: quiet, metric: acceptable_rate, min: 0.99}
  - {policy: cache-off, metric: correct_rate, min: 1}
