// The best settings of one policy under bounds, confirmed on runs that the search did not see.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/tune/goal.h"
#include "analysis/tune/parameter.h"
#include "analysis/tune/trials.h"
#include "experiment/scenario/inputs.h"

namespace lakesim {

struct TuneRequest {
  std::optional<std::string> policy;  // Needed if the scenario has several.
  Goal goal;
  std::optional<std::string> engine;

  // Which TTLs and capacities are searched: `ttl`, `capacity`, a tier, `TIER.ttl`, `TIER.capacity`
  // or `none`. By default every TTL, and the capacities if the goal concerns memory.
  std::vector<std::string> only;
  std::vector<std::string> vary;  // Further paths, as parameter_from_text takes them.
  bool per_group = false;
  int threads = 1;
};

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

struct BoundVerdict {
  Bound bound;
  std::optional<double> worst;  // The value that was compared with the limit.
  bool holds = false;
};

struct Tuning {
  std::string name;  // Of the scenario.
  std::string policy;
  Goal goal;
  std::vector<Parameter> parameters;
  std::vector<std::string> start_labels;  // Each parameter's value under the starting policy.

  // If nothing meets the bounds, the choice that came closest.
  bool succeeded = false;
  Choice winner;
  Setting scenario;             // With the winner under the policy's name.
  std::string engine_settings;  // Empty without an engine.

  // From the confirmation.
  Cell start_cell;
  Cell winner_cell;
  std::vector<BoundVerdict> verdicts;  // The user's bounds, then the guards.
  int confirmations = 0;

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
};

// Throws InputError if the request cannot be answered from this scenario.
Tuning tune(const ScenarioSource& source, const TuneRequest& request, Inputs& inputs);

}  // namespace lakesim
