// What two logs both record counts once. The rows of one file are never repeats of each other.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include "workloads/logs/reconcile/partition_names.h"

namespace lakesim {

// Two logs' times for one write differ by no more than this.
inline constexpr Duration kRepeatWindow = std::chrono::seconds(60);

// Whether one log takes up where the other ends, as the files of a rotated log do. Events that are
// alike on the two sides of such a cut are different events.
bool are_consecutive(const LogSummary& one, const LogSummary& other);

// Pairs the writes of different logs one to one.
class RepeatedWrites {
 public:
  // All three must outlive this object. `twins` is ResolvedTables::twin.
  RepeatedWrites(std::span<const LogSummary> logs, const ResolvedTargets& targets,
                 std::span<const std::uint32_t> twins)
      : logs_(logs), targets_(&targets), twins_(twins) {}

  // Its target is a position in `targets`.
  void add(const WriteRecord& write);

  // Visits every write, in any order. Of the records of one write, all but one are marked as
  // repeats, and that one has the most that any of them knows. Call it once.
  void drain(const std::function<void(const WriteRecord&)>& visit);

 private:
  std::span<const LogSummary> logs_;
  const ResolvedTargets* targets_;
  std::span<const std::uint32_t> twins_;
  Sorter by_table_;
};

// Finds the queries that another log has already given, among queries that come in time order.
class RepeatedQueries {
 public:
  explicit RepeatedQueries(std::span<const LogSummary> logs) : logs_(logs) {}

  // `signature` is a hash of the query's id and of what it reads.
  bool is_repeat(Timestamp time, std::uint32_t file, std::uint64_t signature, bool has_id);

 private:
  struct Count {
    std::uint32_t file;
    std::uint32_t queries;
  };

  std::span<const LogSummary> logs_;
  Timestamp time_{};
  absl::flat_hash_map<std::uint64_t, absl::InlinedVector<Count, 2>> counts_;  // At `time_`.
};

}  // namespace lakesim
