// The files of one log may be exports whose periods overlap, such as a week of history that is
// exported every day. What several of them record must count once.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "io/sorter.h"
#include "workloads/logs/claims.h"
#include "workloads/logs/store/event_store.h"

namespace lakesim {

// Holds a log's events, outside memory, until all of its files have been read. Events are the same
// if their times, ids and targets are. Those of one file are never repeats of each other.
class OverlappingFiles {
 public:
  // `file` is the position of the event's file among those of the log.
  void add_query(std::uint32_t file, Timestamp time, Word kind, std::span<const ReadClaim> reads,
                 std::string_view id);
  void add_write(std::uint32_t file, const WriteRecord& write);

  // Gives each distinct event to the store, and returns the number of repeats. Call it once.
  std::int64_t drain_into(EventStore& store);

 private:
  void start_record(std::uint32_t file, std::uint64_t signature, bool is_write);

  Sorter by_time_;
  std::uint64_t added_ = 0;
  std::vector<Word> record_;
};

}  // namespace lakesim
