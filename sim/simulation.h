// One run: one policy against one replication of a workload.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/random.h"
#include "sim/caching/policy.h"
#include "sim/measuring/run_result.h"
#include "sim/platform.h"
#include "workloads/workload.h"

namespace lakesim {

// As an engine would count them. A look-up that waits for another's load is a miss, and one that
// bypasses the cache is nothing.
struct LookupCounts {
  std::int64_t hits = 0;
  std::int64_t misses = 0;
  std::int64_t expired = 0;
  std::int64_t bypassed = 0;
};

// A measured query that has ended.
struct QueryReport {
  struct TableRead {
    std::string name;
    std::vector<std::string>
        partitions;  // Oldest first, which unnamed ones also are in byte order.
  };

  Time arrived_at{};
  Time planned_at{};
  Time ended_at{};
  int node = 0;
  Outcome outcome = Outcome::correct;
  const QuerySettings* settings = nullptr;
  std::vector<TableRead> tables;
  PerTier<LookupCounts> lookups{};
};

class RunObserver;

struct RunSettings {
  const Workload* workload = nullptr;
  const Platform* platform = nullptr;
  const CachePlan* caches = nullptr;
  Period period;
  RandomKey key;  // Of the replication. Policies that share it meet the same queries and writes.

  // Both are optional. Progress is the share of simulated time that has passed.
  std::function<void(const QueryReport&)> on_query;
  std::function<void(double)> on_progress;
  RunObserver* observer = nullptr;

  // Earlier queries are left out. That saves time where the caches would have forgotten them.
  Time first_query_at{};

  // Each overwrite in place is made as if its writer had put the new files in a new location.
  bool moves_instead_of_overwriting = false;

  // Whether the run may start a second thread, to make its events. That changes no result.
  bool has_spare_thread = false;
};

RunResult simulate(const RunSettings& run);

}  // namespace lakesim
