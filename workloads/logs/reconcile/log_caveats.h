// What logs of any format may fail to show, or fail to have in common.
#pragma once

#include <span>

#include "workloads/logs/reconcile/partition_names.h"

namespace lakesim {

struct TargetUse {
  bool read = false;
  bool written = false;
};

void add_time_zone_caveat(std::span<const LogSummary> logs, TraceFacts& facts);

// `use` says what happened to each of `targets`.
void add_partition_caveats(std::span<const ResolvedTargets::Target> targets,
                           std::span<const TargetUse> use, TraceFacts& facts);

}  // namespace lakesim
