// The best settings of one policy under bounds, confirmed on runs that the search did not see.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/tune/explain/group_settings.h"
#include "analysis/tune/explain/what_if.h"
#include "analysis/tune/judge.h"
#include "analysis/tune/setup/problem.h"
#include "analysis/tune/space/parameter.h"
#include "experiment/scenario/inputs.h"

namespace lakesim {

// A choice that the search tried in full.
struct TriedChoice {
  Choice choice;
  Cell cell;
  bool meets_bounds = false;
  bool is_on_frontier = false;
};

// The winner with one parameter moved, on the search's first replications.
struct Sensitivity {
  std::size_t parameter = 0;
  std::size_t level = 0;
  double objective_change = 0;
  double trade_off_change = 0;
};

// The size of the workload. For a scenario without logs, that of one replication.
struct WorkloadExtent {
  std::int64_t queries = 0;
  std::int64_t tables = 0;
  std::int64_t writes = 0;  // Of the logs alone.
  Duration length{};
};

struct Tuning {
  std::string name;  // Of the scenario.
  TuningProblem problem;
  Goal goal;
  std::string engine;  // Its name, or empty.
  WorkloadExtent extent;
  bool guesses_filters = false;  // The engine caches names for each filter, and the logs give none.
  std::vector<Parameter> parameters;
  std::vector<std::string> start_labels;  // Each parameter's value under the starting policy.

  // If nothing meets the bounds, the choice that came closest.
  bool succeeded = false;
  Choice winner;
  Setting scenario;             // With the winner under the policy's name.
  std::string engine_settings;  // Empty without an engine.
  std::vector<GroupSettings> groups;

  // From the confirmation.
  Measurement start_cell;
  Measurement winner_cell;
  std::optional<Cell> no_cache_cell;   // Under the default goal.
  std::vector<BoundVerdict> verdicts;  // The user's bounds, then the guards or the default bounds.
  std::vector<BoundVerdict> start_verdicts;
  int confirmations = 0;
  std::vector<WhatIf> what_ifs;  // Under the default goal.

  // From the search.
  Period search_period;
  int search_replications = 0;
  bool is_replay = false;
  Bound trade_off;  // The frontier's second axis.
  std::vector<TriedChoice> tried;
  std::vector<Sensitivity> sensitivities;  // The parameter that matters most comes first.
  SearchCost search_cost;

  std::vector<std::string> advice;  // Why a bound was missed, and what would help.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::vector<LogAccount> accounts;
  std::vector<std::string> workload_notes;  // On how the logs were read, and what they lack.
};

// Throws InputError if the request cannot be answered from this scenario.
Tuning tune(const ScenarioSource& source, const TuneRequest& request, Inputs& inputs);

}  // namespace lakesim
