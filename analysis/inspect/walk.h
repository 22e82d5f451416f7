// A workload's events with the partitions of each read worked out, as a lake with no caches and no
// latency would serve them. It costs far less than a simulation.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "analysis/inspect/walked_partitions.h"
#include "workloads/workload.h"

namespace lakesim {

struct WalkedRead {
  Time at{};
  TableId table = 0;
  std::uint32_t stream = 0;  // As Event::stream.
  bool starts_query = false;
  std::span<const PartitionLabel> partitions;  // None of an unpartitioned table.
  bool is_oldest_first = false;  // A log's own list of partitions may be in any order.
  const WalkedPartitions* all_partitions = nullptr;
};

struct WalkedWrite {
  const Event& event;
  const WalkedPartitions& all_partitions;  // With any that the write adds or drops.
};

// Visits the events up to `end`, inclusive.
void walk_workload(const Workload& workload, RandomKey key, Time end,
                   const std::function<void(const WalkedRead&)>& on_read,
                   const std::function<void(const WalkedWrite&)>& on_write);

}  // namespace lakesim
