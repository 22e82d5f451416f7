// Completes a scenario for tuning: its classes of tables, its freshness and its warm-up.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/tune/request.h"
#include "analysis/tune/setup/classes.h"

namespace lakesim {

struct TuningProblem {
  Setting scenario;  // Each class is one of its table groups.
  std::string policy;
  std::vector<TunedClass> classes;

  // What was given to the classes and to the groups that state none, if anything was.
  std::optional<Duration> fresh_within;

  // The limit on TTLs, if there is one besides the length of a run, and whether it is only so low
  // because the log is short.
  std::optional<Duration> longest_ttl;
  bool is_limited_by_log = false;

  BackgroundRates background{};
  LogActivity activity;  // With the tables numbered as they were before the classes were added.
};

// Throws InputError if the request cannot be answered from this scenario.
TuningProblem problem_of(const Setting& source, const TuneRequest& request, Inputs& inputs);

}  // namespace lakesim
