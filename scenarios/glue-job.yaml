# Why does a job with no cache sometimes come back short, and whole on a rerun?
#
# An upstream job overwrites one CSV file of about 6 MB every night. It first uploads a part of
# the rows, and all of them some seconds later. A Spark job starts at about the same time. If it
# lists the file before the last upload and reads it afterwards, it takes its byte range from the
# old length, and stops early with no error. A rerun lists again, and gets every row.
#
# `lakesim explain glue-job` tells one such night. The reader is Apache Spark over S3A: EMRFS,
# which Glue uses before version 5.1, has not been measured. The timings are assumed; put in yours.
seed: 1
duration: 3650d                   # the race is rare, so it takes years of nights to measure

tables:
  export:
    format: csv
    file_size: {uniform: [5.6MB, 6MB]}
    row_size: 103B
    header_size: 9B

writes:
  upstream:
    tables: export
    schedule: {every: 1d, at: 2h}
    action: overwrite_in_place
    takes: {lognormal: {median: 1m, p99: 4m}}   # until the first upload appears
    intermediate: {rows: 70%, lasts: 8s}

queries:
  job:
    tables: export
    # Meant to start once the upstream job is done, which on a slow night it is not.
    arrival: {after: upstream, delay: 3m}
    read_delay: 20s               # from creating the DataFrame to its first action

metastore: {preset: glue}

policies:
  no-cache: {enabled: false}
  wait-for-marker: {enabled: false, reader: {wait_for_marker: true}}
