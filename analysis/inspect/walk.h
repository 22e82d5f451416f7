// A workload's events with the partitions of each read worked out, as a lake with no caches and no
// latency would serve them. It costs far less than a simulation.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "workloads/workload.h"

namespace lakesim {

struct WalkedRead {
  Time at{};
  TableId table = 0;
  std::uint32_t stream = 0;  // As Event::stream.
  bool starts_query = false;
  std::span<const PartitionLabel> partitions;  // None of an unpartitioned table.
  std::uint32_t partitions_in_table = 0;
  std::uint32_t back = 0;   // How many partitions are newer than the newest that it takes.
  std::uint32_t reach = 0;  // How many lie from that one to the oldest that it takes.
};

struct WalkedWrite {
  const Event& event;
  std::uint32_t back;  // How many partitions are newer than the one that it names.
  std::uint32_t partitions_in_table;
};

// Visits the events up to `end`, inclusive.
void walk_workload(const Workload& workload, RandomKey key, Time end,
                   const std::function<void(const WalkedRead&)>& on_read,
                   const std::function<void(const WalkedWrite&)>& on_write);

}  // namespace lakesim
