#include "sim/world.h"

#include <algorithm>

namespace lakesim {

World::World(const RunSettings& run)
    : workload(*run.workload),
      platform(*run.platform),
      caches(*run.caches),
      reader(caches.policy->reader.over(platform.reader)),
      has_query_settings(workload.has_query_settings()),
      lake(workload, run.key.with("lake")),
      recorder(run.period, workload, kernel),
      metastore(platform.metastore.service, kernel, run.key.with("metastore")),
      object_store(platform.object_store.service, kernel, run.key.with("object store")) {
  for (std::int64_t node = 0; node < platform.cluster.nodes; ++node) {
    nodes.emplace_back(static_cast<int>(node), caches, lake, kernel, recorder);
  }
  for (std::uint32_t group = 0; group < caches.rules.size(); ++group) {
    Duration longest{};
    for (const Tier tier : all_of<Tier>()) {
      const CachingRule& rule = caches.rules[group][tier];
      if (rule.enabled && definition_of(tier).can_change) {
        const bool unbounded = has_query_settings || rule.freshness.expire == Expire::after_access;
        longest = std::max(longest, unbounded ? kNever : rule.freshness.ttl);
      }
    }
    staleness_horizon.push_back(longest + workload.reach_of_streams(group).longest_under_way);
  }
}

Node& World::route(TableId table, RandomKey seed, std::uint64_t& turn) {
  if (nodes.size() == 1) {
    return nodes.front();
  }
  switch (platform.cluster.routing) {
    case Routing::random:
      return nodes[Random(seed.with("routing")).below(nodes.size())];
    case Routing::by_table:
      return nodes[table % nodes.size()];
    case Routing::round_robin:
      break;
  }
  return nodes[turn++ % nodes.size()];
}

bool World::call(Service& service, Service::Caller& caller, std::uint64_t ticket, CallSize size,
                 Tally* tally, bool in_background, Tally* of_stream) {
  const bool taken = service.submit(caller, ticket, size);
  const std::int64_t requests = taken ? size.requests : 1;
  if (&service == &metastore) {
    recorder.metastore_call(requests, service.queue_length());
  }
  for (Tally* counts : {tally, of_stream}) {
    if (counts != nullptr) {
      const auto count = static_cast<double>(requests);
      (*counts)[&service == &metastore ? Count::metastore_calls : Count::list_calls] += count;
      (*counts)[Count::refresh_calls] += in_background ? count : 0;
      (*counts)[Count::calls_refused] += taken ? 0 : 1;
      (*counts)[Count::dollars] += taken ? count * service.settings().price_per_million / 1e6 : 0;
    }
  }
  return taken;
}

}  // namespace lakesim
