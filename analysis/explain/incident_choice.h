// Chooses, among the wrong queries that a run has kept, the one that `explain` tells of.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/config/setting.h"
#include "experiment/results.h"

namespace lakesim {

// What the user asked for. A field that is unset matches anything.
struct WantedIncident {
  std::optional<std::string> policy;
  std::optional<Outcome> outcome;
  std::optional<Cause> cause;

  bool takes(const Cell& cell) const { return !policy || cell.policy == *policy; }
  bool takes(const Incident& incident) const {
    return outcome.value_or(incident.outcome) == incident.outcome &&
           cause.value_or(incident.cause) == incident.cause;
  }
};

// It points into the results that it was chosen from.
struct FoundIncident {
  const Cell* cell = nullptr;
  const Incident* incident = nullptr;

  // The share of the cell's queries that have the incident's outcome.
  double rate() const;
};

struct IncidentChoice {
  std::optional<FoundIncident> chosen;
  std::set<std::pair<Outcome, Cause>> other_kinds;  // That also occurred under the wanted policy.
};

// Prefers silent losses to failures and stale answers, then the policy under which that outcome is
// commonest, then the earliest query. Throws InputError if the results are of a key trace.
IncidentChoice choose_incident(const Results& results, const WantedIncident& wanted);

// Removes the other policies, which need not run because every policy meets the same queries and
// writes. A scenario with a sweep keeps them, since the sweep may name them. Throws InputError.
void keep_only_policy(Setting& scenario, const std::string& policy);

}  // namespace lakesim
