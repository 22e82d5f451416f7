// How often a table changes in ways that make a cached value wrong.
//
// A value that has been cached for the time `age` has missed a change with a chance of about
// `rate * age`. So the ages that a run serves give the expected number of wrong answers from
// changes at random times, with none of the noise of simulating such rare events.
#pragma once

#include "analysis/tune/risk/activity.h"
#include "experiment/running/model.h"

namespace lakesim {

// For each kind of change, how often it is assumed to strike each table beyond what the logs show.
struct BackgroundRates : EnumArray<Action, Rate> {
  // Once in 365 days for each basic kind of change. The other kinds are variants of those.
  static BackgroundRates usual();
};

// Changes per second, by what they do to a query that is served a value from before them.
struct HarmRates {
  double stale = 0;
  double failed = 0;
  double lost_rows = 0;
  double failed_if_oldest_is_read = 0;  // It is the oldest partition that gets dropped.
};

struct TableChanges {
  PerTier<HarmRates> known;  // Of the logs' writes and the scenario's.
  PerTier<HarmRates> background;
};

// What is known and assumed of a workload's changes, whatever the policy.
struct WorkloadChanges {
  LogActivity activity;
  BackgroundRates background{};

  // Under the model's first policy, whose `reader` and invalidation decide what a change does.
  TableChanges of_table(const Model& model, const ReaderSettings& reader, TableId id) const;
};

}  // namespace lakesim
