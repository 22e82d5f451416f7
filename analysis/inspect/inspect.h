// What a log is like: its rates, its tables, and how soon they are read again.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/inspect/reuse.h"

namespace lakesim {

struct TableUse {
  std::int64_t reads = 0;
  std::int64_t partition_reads = 0;
  EnumArray<Action, std::uint32_t> writes{};

  std::int64_t all_writes() const;
};

struct LogProfile {
  Duration span{};
  std::int64_t queries = 0;
  EnumArray<Action, std::int64_t> writes{};
  EnumArray<Action, std::int64_t> writes_outside{};  // Before or after the span.

  std::vector<TableUse> tables;   // By TableId.
  std::vector<TableId> by_reads;  // The tables that were read, the hottest first.
  ReuseByLevel reuse;

  // Counts in equal bins of time, the last of which may be cut short.
  Duration bin{};
  std::vector<std::int64_t> queries_by_bin;
  std::vector<std::int64_t> writes_by_bin;

  std::int64_t all_writes() const;

  // Minus the slope of log reads on log rank, over the hottest 1,000 tables that were read more
  // than once. Nothing if there are under three.
  std::optional<double> zipf_exponent() const;

  // The share of all reads that go to this many of the hottest tables.
  double share_of_hottest(std::size_t count) const;
};

// Of the events from 0 to `span`, inclusive.
LogProfile profile_workload(const Workload& workload, Duration span, const Progress& progress);

}  // namespace lakesim
