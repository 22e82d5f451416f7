expect:
  # A group gets a third of 2 queries a minute. Its newest partition has had 180 commits on average,
  # or 30 since the last compaction. So uncached, the groups make about 2 and 0.36 GETs a second.
  - {policy: no-cache, tables: never-compacted, metric: get_calls_per_s, min: 1.8, max: 2.3}
  - {policy: no-cache, tables: compacted-hourly, metric: get_calls_per_s, min: 0.3, max: 0.4}
  - {policy: metadata-files, metric: correct_rate, min: 1}
