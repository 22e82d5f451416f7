// The state of one run that its components share: the clock, the lake, the services and the nodes.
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
    if (table.format != TableFormat::hive) {
      return caches.other_rules[table.format][table.group][tier];
    }
    const std::vector<bool>& left_out = caches.left_out[tier];
    return !left_out.empty() && left_out[table.id] ? uncached : caches.rules[table.group][tier];
  }
  Service& service_for(Call kind) { return goes_to_metastore(kind) ? metastore : object_store; }
  const PlanningRules& planning() const { return caches.policy->planning; }

  // The node that plans a query on `table`. Round robin advances `turn`.
  Node& route(TableId table, RandomKey seed, std::uint64_t& turn);

  // The node that makes one of the engine's own writes.
  Node& node_writing(const Table& table, RandomKey seed) {
    std::uint64_t turn = seed.bits;
    return route(table.id, seed, turn);
  }

  // Submits a call, and counts it in each tally that there is. False if it is refused.
  bool call(Call kind, Service::Caller& caller, std::uint64_t ticket, CallSize size, Tally* tally,
            bool in_background, Tally* of_stream = nullptr);

  const Workload& workload;
  const Platform& platform;
  const CachePlan& caches;
  const ReaderSettings reader;  // With the policy's own options applied.
  const bool has_query_settings;
  const CachingRule uncached{.enabled = false};  // For a table that `only_tables` leaves out.

  Kernel kernel;
  Lake lake;
  Recorder recorder;
  Service metastore;
  Service object_store;
  std::deque<Node> nodes;

  // For each table group, the longest time after a write starts during which a query can still be
  // planned with a value that the write has made wrong.
  std::vector<Duration> staleness_horizon;
};

}  // namespace lakesim
