// From the runs of one policy at one sweep point to its estimates.
#pragma once

#include <vector>

#include "experiment/results.h"
#include "sim/measuring/run_result.h"

namespace lakesim {

class ReplicationPool {
 public:
  // In the order of replications, so that sums round alike however the runs were scheduled.
  void add(const RunResult& run);

  int size() const { return static_cast<int>(totals_.size()); }
  bool overloaded() const { return pooled_.overloaded; }

  // Intervals come from the replications if they are `independent` and several; otherwise from
  // blocks of time. Leaves the cell's policy and point empty. Requires a run.
  Cell estimate(bool independent) const;

 private:
  RunResult pooled_;
  std::vector<std::vector<Tally>> totals_;  // By run; then everything, each tier, group and stream.
};

}  // namespace lakesim
