# Which remedy ends short reads, what does it cost, and what does it leave unfixed?
#
# An export of four CSV files is rewritten every hour, and read through a 15 minute cache. Two
# remedies change the writer, so they are table groups. Five change the reader, so they are
# policies. Compare the policies in the `in-place` rows of tables.csv, and the groups in the
# `no-remedy` rows.
#
# `race-window` plots short reads against the file tier's TTL and against `read_delay`.
seed: 1
warmup: 1h
duration: 2d

tables:
  in-place: &export               # every run writes to the same keys
    count: 10
    partitions: 1
    files_per_partition: 4
    format: csv
    file_size: {uniform: [4MB, 6MB]}
    row_size: 103B
    fresh_within: 20m
  # No file ever changes, so no read is short. Costs storage; a cache serves the previous run.
  partition-per-run: *export
  # The same, under one name. Needs a table format such as Iceberg or Delta Lake.
  snapshots: *export
  # Old snapshots are deleted sooner than the cache forgets them, so queries fail.
  snapshots-kept-5m: *export

queries:
  reports:
    tables: [in-place, partition-per-run, snapshots, snapshots-kept-5m]
    arrival: {poisson: 10/m}
    select: {latest: 1}
    read_delay: 30s

writes:
  overwrite:
    tables: in-place
    schedule: &hourly {every: 1h, jitter: 5m}
    action: overwrite_in_place
    takes: 1m
    commit: file_by_file          # an object store cannot replace four keys at once
  new-partition: {tables: partition-per-run, schedule: *hourly, action: add_partition}
  commit: {tables: snapshots, schedule: *hourly, action: commit_snapshot, retention: 1d}
  expire: {tables: snapshots-kept-5m, schedule: *hourly, action: commit_snapshot, retention: 5m}

policies:
  no-remedy: {ttl: 15m}
  # A listing waits out a write that is under way, at a request and some planning time. That does
  # not stop the next run from overwriting what has been listed.
  marker: {ttl: 15m, reader: {wait_for_marker: true}}
  # A HEAD a file, just before reading. It leaves a read that meets the write half done.
  recheck-length: {ttl: 15m, reader: {recheck_length: true}}
  # A COPY a file, which later actions can trust too. It also copies a half-done write.
  staging-copy: {ttl: 15m, reader: {staging_copy: true}}
  # No extra request. Every overwrite fails the queries, until the listing expires.
  etag-check: {ttl: 15m, reader: {preset: etag_checked}}
  # Needs a versioned bucket and its storage. The answer is as old as the listing, and a listing
  # of a half-done write is wrong for the whole TTL.
  version-pinning: {ttl: 15m, reader: {change_detection: version_id, pinned_at: listing}}
  # Each closes the other's gap.
  marker-and-pinning:
    ttl: 15m
    reader: {wait_for_marker: true, change_detection: version_id, pinned_at: listing}
