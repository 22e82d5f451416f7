#include "analysis/fit/fit.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "analysis/fit/scenario.h"
#include "base/text.h"
#include "experiment/experiment.h"

namespace lakesim {
namespace {

// Each side of a check simulates about this many reads of tables and partitions, and writes. A
// small scenario is run several times, and of a large one only the first part.
constexpr double kEventsInCheck = 700'000;
constexpr double kMostCheckRuns = 20;

Setting with_shown_ttls(Setting scenario) {
  scenario.erase("policies");
  for (const std::size_t probe : kShownProbes) {
    scenario.put_path(fmt::format("policies.ttl-{}.ttl", spell(kProbeTtls[probe])),
                      write_setting(kProbeTtls[probe]));
  }
  return scenario;
}

// How many times the log fits into a check.
double check_share_of(const LogProfile& profile) {
  return kEventsInCheck / (profile.reuse.tables.lookups + profile.reuse.partitions.lookups +
                           static_cast<double>(profile.all_writes()));
}

// Whole days, or else whole hours or seconds, so that no time of day counts more than another.
Duration whole_part_of(Duration length) {
  for (const Duration unit : {Duration(std::chrono::days(1)), Duration(std::chrono::hours(1))}) {
    if (length >= unit) {
      return length / unit * unit;
    }
  }
  return std::chrono::ceil<std::chrono::seconds>(length);
}

// The fitted workload, on the platform that the log's own scenario describes.
Setting scenario_like(const Setting& log, const Setting& workload, Duration span,
                      std::int64_t runs) {
  Setting scenario = Setting::map();
  scenario.put("duration", write_setting(Duration(std::chrono::ceil<std::chrono::seconds>(span))));
  scenario.put("replications", write_setting(runs));
  for (const Setting& option : workload.children) {
    scenario.put(option.name, option);
  }
  for (const char* name : {"metastore", "object_store", "reader", "cluster", "weights"}) {
    if (const Setting* option = log.find(name)) {
      scenario.put(name, *option);
    }
  }
  return with_shown_ttls(scenario);
}

}  // namespace

std::optional<double> Fit::largest_error() const {
  double largest = 0;
  for (const Check& check : checks) {
    const auto replayed = check.replayed["hit_rate"].value;
    const auto fitted = check.fitted["hit_rate"].value;
    if (!replayed || !fitted) {
      return std::nullopt;
    }
    largest = std::max(largest, std::abs(*fitted - *replayed));
  }
  return largest;
}

const Fit::Check* Fit::worst_staleness() const {
  const auto error = [](const Check& check) {
    const Estimate& replayed = check.replayed["stale_lookup_rate"];
    const std::optional<double>& fitted = check.fitted["stale_lookup_rate"].value;
    if (!(replayed.value > 0.0) || !fitted || replayed.has_too_few_incidents()) {
      return 0.0;
    }
    return std::abs(*fitted / *replayed.value - 1);
  };
  const auto worst = std::ranges::max_element(checks, {}, error);
  return worst != checks.end() && error(*worst) > kCloseStaleness ? &*worst : nullptr;
}

Fit fit_scenario(ScenarioSource log, const Workload& workload, const LogProfile& profile,
                 Inputs& inputs, const FitOptions& options) {
  if (profile.queries < 10 || profile.span < std::chrono::seconds(1)) {
    throw InputError(
        fmt::format("a fit needs at least 10 queries over a second; the log has {} over {}",
                    with_commas(profile.queries), rounded(profile.span)));
  }
  inputs.progress().report("Fitting", 0);
  fitting::FittedWorkload fitted = fitting::fit_workload(workload, profile.span);
  if (const std::vector<LogFile> logs = read_scenario(log.setting).replay; !logs.empty()) {
    for (QueryStream& queries : fitted.queries) {
      queries.read_delay = logs.front().read_delay;
    }
  }

  // What the user says of the metastore's speed overrules the log.
  std::optional<Drawn<Duration>> latency;
  if (workload.trace() != nullptr && log.setting.find_path("metastore.latency") == nullptr) {
    latency = workload.trace()->facts().logged_times.metastore_latency();
  }
  if (latency) {
    log.setting.put_path("metastore.latency", write_setting(*latency));
  }

  const double share = check_share_of(profile);
  const auto runs = static_cast<std::int64_t>(std::clamp(share, 1.0, kMostCheckRuns));
  Fit fit{scenario_like(log.setting, fitting::workload_options(fitted, options.scale), profile.span,
                        options.scale > 1 ? 5 : std::max<std::int64_t>(runs, 5))};
  fit.metastore_latency = latency;
  Setting replayed = with_shown_ttls(log.setting);
  if (share < 1) {
    fit.checked_part = whole_part_of(from_seconds(share * to_seconds(profile.span)));
    replayed.put("duration", write_setting(*fit.checked_part));
    // With a duration, a replay starts at the first query even if the log of writes starts later.
    if (const Trace* trace = workload.trace()) {
      const Duration uncovered = workload.log_span().first - trace->facts().period.queries.first;
      replayed.put("warmup", write_setting(uncovered));
    }
  }
  const Setting unscaled = scenario_like(log.setting, fitting::workload_options(fitted),
                                         fit.checked_part.value_or(profile.span), runs);
  const ExperimentOptions running{.threads = options.threads};
  const Results of_log = run_experiment({log.name, replayed}, inputs, running);
  const Results of_fit = run_experiment({log.name, unscaled}, inputs, running);
  for (std::size_t i = 0; i < kShownProbes.size(); ++i) {
    fit.checks.push_back(
        {kProbeTtls[kShownProbes[i]], of_log.cells[i].summary, of_fit.cells[i].summary});
  }
  return fit;
}

}  // namespace lakesim
