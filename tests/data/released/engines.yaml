replay: {file: events.csv, select: {latest: 2}}
catalog: catalog.csv
policies:
  trino: {preset: trino, ttl: 5m}
  bytehouse: {preset: bytehouse, hive_remote_file_cache_ttl: 300}
