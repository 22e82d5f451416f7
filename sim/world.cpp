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
  staleness_horizon.resize(caches.rules.size());
  caches.for_each_rule([&](const CachePlan::PlacedRule& each) {
    const CachingRule& rule = *each.rule;
    if (rule.enabled && definition_of(each.tier).can_change) {
      const bool unbounded = has_query_settings || rule.freshness.expire == Expire::after_access;
      Duration& longest = staleness_horizon[each.group];
      longest = std::max(longest, unbounded ? kNever : rule.freshness.ttl);
    }
  });
  for (std::uint32_t group = 0; group < caches.rules.size(); ++group) {
    staleness_horizon[group] += workload.reach_of_streams(group).longest_under_way;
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

bool World::call(Call kind, Service::Caller& caller, std::uint64_t ticket, CallSize size,
                 Tally* tally, bool in_background, Tally* of_stream) {
  Service& service = service_for(kind);
  const bool taken = service.submit(caller, ticket, size);
  const std::int64_t requests = taken ? size.requests : 1;
  if (goes_to_metastore(kind)) {
    recorder.metastore_call(requests, service.queue_length());
  }
  const bool is_get = kind == Call::get_object;
  const Count load = goes_to_metastore(kind) ? Count::metastore_calls
                     : is_get                ? Count::get_calls
                                             : Count::list_calls;
  const double price =
      is_get ? platform.object_store.head_price_per_million : service.settings().price_per_million;
  const auto count = static_cast<double>(requests);
  const double dollars = taken && price != 0 ? count * price / 1e6 : 0;
  const auto count_in = [&](Tally* counts) {
    if (counts != nullptr) {
      (*counts)[load] += count;
      (*counts)[Count::dollars] += dollars;
      if (in_background || !taken) {
        (*counts)[Count::refresh_calls] += in_background ? count : 0;
        (*counts)[Count::calls_refused] += taken ? 0 : 1;
      }
    }
  };
  count_in(tally);
  count_in(of_stream);
  return taken;
}

}  // namespace lakesim
