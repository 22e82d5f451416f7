// The parts of a run that the engine's components share.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "sim/caching/node.h"
#include "sim/kernel.h"
#include "sim/lake/lake.h"
#include "sim/measuring/recorder.h"
#include "sim/services/service.h"
#include "sim/simulation.h"

namespace lakesim {

struct World {
  explicit World(const RunSettings& run);

  const CachingRule& rule(const Table& table, Tier tier) const {
    return caches.rules[table.group][tier];
  }
  Service& service_for(Tier tier) { return tier == Tier::files ? object_store : metastore; }

  // The node that a query or write on `table` goes to. Round robin advances `turn`.
  Node& route(TableId table, RandomKey key, std::uint64_t& turn);

  // Submits a call, and counts it in `tally`, if there is one. False if it is refused.
  bool call(Service& service, Service::Caller& caller, std::uint64_t ticket, CallSize size,
            Tally* tally, bool in_background);

  const Workload& workload;
  const Platform& platform;
  const CachePlan& caches;
  const ReaderSettings reader;  // With the policy's own keys.
  const bool has_query_settings;

  Kernel kernel;
  Lake lake;
  Recorder recorder;
  Service metastore;
  Service object_store;
  std::deque<Node> nodes;

  // By group: for how long after it starts a write can leave planning with a wrong value.
  std::vector<Duration> staleness_horizon;
};

}  // namespace lakesim
