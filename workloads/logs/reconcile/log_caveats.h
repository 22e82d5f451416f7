// What logs of any format may fail to show, or fail to have in common.
#pragma once

#include <cstdint>
#include <span>

#include "workloads/logs/reconcile/partition_names.h"

namespace lakesim {

struct TargetUse {
  bool read = false;
  bool written = false;
};

// What the logs do with one table.
struct LoggedUse {
  bool is_read = false;
  std::int64_t writes = 0;
};

// Says how many queries and writes were left out because another log records them too.
void add_repeats_note(std::int64_t queries, std::int64_t writes, TraceFacts& facts);

// Counts the writes to tables that no query reads, and says so. `use` is that of each of `tables`.
void add_unmatched_writes(std::span<const LoggedTable> tables, std::span<const LoggedUse> use,
                          TraceFacts& facts);

void add_time_zone_caveat(std::span<const LogSummary> logs, TraceFacts& facts);

// `use` says what happened to each of `targets`.
void add_partition_caveats(std::span<const ResolvedTargets::Target> targets,
                           std::span<const TargetUse> use, TraceFacts& facts);

}  // namespace lakesim
