warmup: 10m
duration: 2h
replications: 3
tables: {t: {count: 10, partitions: 5, format: csv, file_size: {uniform: [1MB, 2MB]}}}
queries: {q: {tables: t, arrival: {poisson: 10/m}, select: {latest: 2}}}
writes: {w: {tables: t, schedule: {poisson: 1/h}, action: overwrite_in_place}}
policies: {off: {enabled: false}, on: {ttl: 5m, capacity: 1MiB}}
sweep: {queries.q.read_delay: [0s, 1m]}
