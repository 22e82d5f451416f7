# A job reads four tables in turn, three times over, and the cache holds three schemas.
# LRU always evicts the table that comes next. MRU misses the first four reads and two more.
replay: loop.csv
policies:
  lru: {tiers: {schema: {capacity: 3, eviction: lru}}}
  mru: {tiers: {schema: {capacity: 3, eviction: mru}}}
expect:
  - {policy: lru, tier: schema, metric: hits, max: 0}
  - {policy: mru, tier: schema, metric: hits, near: 6, within: 0}
