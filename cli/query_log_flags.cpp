#include "cli/query_log_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "experiment/scenario/sweep.h"
#include "workloads/key_traces/key_trace.h"

namespace lakesim {
namespace {

// A run whose time 0 has no date of its own is logged as starting on 2024-01-01.
constexpr Timestamp kUsualStart = std::chrono::days(19'723);

// A policy with no cache has no counters to show.
std::size_t first_caching_policy(const Model& model) {
  const auto caches = [](const CachePlan& plan) {
    bool any = false;
    plan.for_each_rule([&](const CachePlan::PlacedRule& each) { any = any || each.rule->enabled; });
    return any;
  };
  const auto found = std::ranges::find_if(model.caches, caches);
  return found == model.caches.end() ? 0 : found - model.caches.begin();
}

}  // namespace

std::vector<Flag> with_query_log_flags(std::vector<Flag> own) {
  own.insert(
      own.end(),
      {{"query-log", "FILE", "write one run's queries as a ClickHouse query_log (JSONEachRow)"},
       {"query-log-policy", "NAME", "whose run that is (default: the first with a cache)"}});
  return own;
}

QueryLogExport::QueryLogExport(const Arguments& arguments, const ScenarioSource& source,
                               Inputs& inputs) {
  const auto path = arguments.get<std::string>("query-log");
  const auto named = arguments.get<Reference>("query-log-policy");
  if (!path) {
    if (named) {
      throw InputError("--query-log-policy goes with --query-log");
    }
    return;
  }
  const Sweep sweep(source.setting);
  const Scenario& scenario = sweep.points.front().scenario;
  if (!scenario.replay.empty() && is_key_trace(inputs.opened(scenario.replay).front())) {
    throw InputError("--query-log needs queries, and a key trace has none");
  }
  const Model model(scenario, inputs);
  job_.policy =
      named ? named->index_in(scenario.policy_names(), "policy") : first_caching_policy(model);
  const std::string& policy = scenario.policies[job_.policy].name;
  const Trace* trace = model.workload.trace();
  const bool dated = trace != nullptr && trace->facts().is_dated();
  file_.emplace(*path, policy,
                dated ? trace->facts().start + model.workload.log_span().first : kUsualStart);
  description_ = fmt::format(
      "under {}{}{}: {}", quote(policy), scenario.replications > 1 ? ", first replication" : "",
      sweep.points.size() > 1 ? ", first sweep point" : "", printable(*path));
}

QueryWatcher QueryLogExport::watcher() {
  return [this](const Job& job) -> std::function<void(const QueryReport&)> {
    if (!file_ || job != job_) {
      return nullptr;
    }
    return [this](const QueryReport& query) { file_->add(query); };
  };
}

std::string QueryLogExport::publish() {
  if (!file_) {
    return "";
  }
  file_->publish();
  return fmt::format("Query log of {} {}\n", counted(file_->queries(), "query", "queries"),
                     description_);
}

}  // namespace lakesim
