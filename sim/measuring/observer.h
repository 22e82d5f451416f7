// Watches a run in more detail than its result holds: by table, and by tier within each group.
#pragma once

#include <cstdint>

#include "sim/measuring/outcome.h"
#include "sim/measuring/run_result.h"
#include "workloads/events.h"
#include "workloads/tier.h"

namespace lakesim {

// What a measured query was served for one of its tables, and what came of that.
struct ServedRead {
  TableId table = 0;
  std::uint32_t stream = 0;  // Its position in the workload's StreamSet.

  // For each tier, how long before the query's arrival its oldest value was fetched.
  PerTier<Duration> age{};
  bool reads_oldest_partition = false;

  // The outcome is `correct` unless a cached value is to blame for another.
  Outcome outcome = Outcome::correct;
  Tier blamed = Tier::files;
  Duration data_age{};
  std::uint64_t incident = 0;
};

class RunObserver {
 public:
  virtual ~RunObserver() = default;

  virtual void on_read(const ServedRead& read) = 0;

  // Called when the run ends, with the look-ups, calls and memory of one group in one tier.
  virtual void on_total(std::uint32_t group, Tier tier, const Tally& total) = 0;
};

}  // namespace lakesim
