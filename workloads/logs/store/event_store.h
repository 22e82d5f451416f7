// The events of all logs as they are read, in any order, and then in time order.
//
// A record is its EventKind's number followed by targets. A write has one target, and after it a
// size in two words if the log gives one.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/sorter.h"
#include "io/timestamp.h"
#include "workloads/logs/log_names.h"
#include "workloads/query_settings.h"
#include "workloads/write_style.h"

namespace lakesim {

// What many events share.
struct EventKind {
  std::size_t file = 0;
  std::optional<Action> action;  // Of a write.
  std::optional<QuerySettings> settings;
  std::optional<Word> kind_if_new;  // In place of this one, for a partition not seen before.
};

class EventStore {
 public:
  LogNames names;
  std::vector<EventKind> kinds;

  void add_write(Timestamp time, Word kind, TargetId target, std::optional<Bytes> size);

  // Parts of one file that have the same `id`, unless it is empty, become one query at the time of
  // the earliest.
  void add_query(Timestamp time, Word kind, Words targets, std::string_view id);

  std::int64_t parts_added() const { return static_cast<std::int64_t>(added_); }

  // Visits the records by time; at equal times writes first, then in the order added. Call it once.
  void drain(const std::function<void(Timestamp, Words)>& visit);

 private:
  void close_open_query();
  void join_queries();

  Sorter by_time_;
  std::uint64_t added_ = 0;
  std::vector<Word> record_;

  // The rows of a query may lie anywhere in a file. A map of ids would grow with the log, so they
  // are brought together by sorting on a 128-bit hash. Neighbouring rows are joined beforehand.
  std::unique_ptr<Sorter> by_id_ = std::make_unique<Sorter>();
  std::string open_id_;
  SortKey open_rank_;
  std::vector<Word> open_;  // Room for its rank, then its record; empty if no query is open.
};

}  // namespace lakesim
