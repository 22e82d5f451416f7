#include "experiment/running/model.h"

#include <fmt/format.h>

#include <algorithm>

namespace lakesim {
namespace {

// About a day's work for one core.
constexpr double kMostEventsInRun = 1e11;

// Time 0 is the start of the logs' period, so the warm-up counts from there.
Period period_of(const Scenario& scenario, const Workload& workload) {
  const Duration warmup =
      at_location(scenario.location, "", [&] { return scenario.warmup.as_duration(); });
  if (scenario.duration) {
    return {warmup, *scenario.duration};
  }
  if (const LoggedPeriod& logged = workload.trace()->facts().period; !logged.covered) {
    throw InputError(scenario.location,
                     logged.reason +
                         " Export the logs for the same days and check their time zones, "
                         "or set duration if the tables were really not written");
  }
  const Duration length = workload.log_span().length();
  if (warmup > length) {
    throw InputError(scenario.location, fmt::format("the warm-up of {} is longer than the log's {}",
                                                    rounded(warmup), rounded(length)));
  }
  return {warmup, length - warmup, true};
}

void require_finite_work(const Model& model) {
  const auto require = [&](const SourceLocation& location, Rate rate) {
    if (rate.per_second * to_seconds(model.period.end()) > kMostEventsInRun) {
      throw InputError(location,
                       fmt::format("this makes {} events in each run, and the limit is {}; "
                                   "lower the rate or the duration",
                                   rounded(rate.per_second * to_seconds(model.period.end())),
                                   rounded(kMostEventsInRun)));
    }
  };
  const Scenario& scenario = *model.scenario;
  for (const QueryStream& stream : scenario.queries) {
    require(stream.location, model.workload.rate_of(stream));
  }
  for (const WriteStream& stream : scenario.writes) {
    require(stream.location, model.workload.rate_of(stream));
  }
  if (const auto& restarts = scenario.platform.cluster.restarts) {
    require(scenario.location, restarts->mean_rate());
  }
}

}  // namespace

Model::Model(const Scenario& scenario, Inputs& inputs)
    : scenario(&scenario),
      workload(inputs.catalog_of(scenario), scenario.queries, scenario.writes,
               inputs.trace_of(scenario), scenario.replay, scenario.duration.has_value(),
               scenario.streams),
      period(period_of(scenario, workload)) {
  if (scenario.queries.empty() && workload.trace()->facts().queries == 0) {
    throw InputError(
        SourceLocation{workload.trace()->facts().accounts.front().file},
        "holds no queries; replay it together with a query log or a stream of queries");
  }
  for (const Policy& policy : scenario.policies) {
    caches.emplace_back(policy, workload, inputs.registries().evictions);
  }
  for (const Expectation& expectation : scenario.expect) {
    if (expectation.tables) {
      workload.catalog().group_named(*expectation.tables);
    }
    if (expectation.stream) {
      expectation.stream->index_in(workload.streams().names(), "stream");
    }
    if (expectation.tier) {
      expectation.tier->index_in(Codec<Tier>::shape().words, "tier");
    }
  }
  require_finite_work(*this);
}

RunSettings Model::run(std::size_t policy, int replication) const {
  return {&workload, &scenario->platform, &caches[policy], period, scenario->key_of(replication)};
}

}  // namespace lakesim
