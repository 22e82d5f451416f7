// A workload's events with the partitions of each read worked out, as a lake with no caches and no
// latency would serve them. It costs far less than a simulation.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "workloads/workload.h"

namespace lakesim {

struct WalkedRead {
  Time at;
  TableId table;
  std::span<const PartitionLabel> partitions;  // None of an unpartitioned table.
  std::uint32_t partitions_in_table;
  bool starts_query;
};

struct WalkedWrite {
  const Event& event;
  std::uint32_t back;  // How many partitions are newer than the one that it names.
};

// Visits the events up to `end`, inclusive. `on_write` may be empty.
void walk_workload(const Workload& workload, RandomKey key, Time end,
                   const std::function<void(const WalkedRead&)>& on_read,
                   const std::function<void(const WalkedWrite&)>& on_write = {});

// At time 0.
std::uint32_t initial_partitions(const Catalog& catalog, TableId table);

}  // namespace lakesim
