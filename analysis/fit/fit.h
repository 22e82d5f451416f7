// A synthetic scenario that behaves in a cache as a log does, and a check of how closely it does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/inspect/inspect.h"
#include "experiment/results.h"
#include "experiment/scenario/inputs.h"

namespace lakesim {

struct Fit {
  // One TTL, simulated on the log and on the fitted scenario. No step of the fit uses the result.
  struct Check {
    Duration ttl;
    Row replayed;
    Row fitted;
  };

  // Hit rates further apart than this make a poor fit.
  static constexpr double kCloseEnough = 0.03;

  // Likewise for the fitted rate of stale look-ups, as a share of the replayed one.
  static constexpr double kCloseStaleness = 0.2;

  Setting scenario;  // With a policy for each check.
  std::vector<Check> checks;
  std::optional<Duration> checked_part;  // Of a long log, only this first part is checked.
  std::optional<Drawn<Duration>> metastore_latency;  // If it was taken from the logs' own times.

  // The largest difference between a check's hit rates. Nothing if a run was overloaded.
  std::optional<double> largest_error() const;

  // The check whose stale look-ups fit worst, or null if all fit well. A check is passed over if
  // the log has too few incidents to measure them.
  const Check* worst_staleness() const;
};

struct FitOptions {
  double scale = 1;  // Multiplies the scenario's queries. The checks are made without it.
  int threads = 1;
};

// `log` is the scenario that replays `workload`, and `profile` describes that. Throws InputError if
// the log is too short.
Fit fit_scenario(ScenarioSource log, const Workload& workload, const LogProfile& profile,
                 Inputs& inputs, const FitOptions& options);

}  // namespace lakesim
