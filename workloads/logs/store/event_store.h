// The claims of all logs as they are read, in any order, and then in time order.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/sorter.h"
#include "io/timestamp.h"
#include "workloads/logs/store/filter_store.h"
#include "workloads/logs/store/records.h"

namespace lakesim {

class ObjectLog;  // In workloads/logs/objects/object_log.h.

// What one file held.
struct LogSummary {
  std::string file;
  std::string format;
  Duration query_window{};
  Timestamp first = Timestamp::max();  // Of its events.
  Timestamp last = Timestamp::min();
  bool has_queries = false;
  bool has_writes = false;
  bool assumed_utc = false;
  bool assumed_seconds = false;

  bool has_events() const { return has_queries || has_writes; }
};

// A hash of a query's or commit's id. It is 0 only for an empty id.
std::uint64_t hash_of_id(std::string_view id);

// A key for a Sorter that brings the records of one group together, in time order.
inline SortKey by_group_and_time(std::uint64_t group, Timestamp time) {
  return {static_cast<std::int64_t>(group),
          static_cast<std::uint64_t>(time.count()) ^ std::uint64_t{1} << 63};
}

class EventStore {
 public:
  LogNames names;
  FilterStore filters;
  std::vector<LogSummary> logs;
  std::vector<QueryKind> kinds;
  std::shared_ptr<ObjectLog> objects;  // Null unless a bucket's log has shown some.

  // Partial queries of one file that have the same id, and lie within the file's query_window of
  // the first, become one query at the time of the first.
  void add_query(Timestamp time, Word kind, std::span<const ReadClaim> reads, std::string_view id,
                 bool is_partial);
  void add_write(const WriteRecord& write) {
    names.mark_written(write.target);
    PackedWrite packed = write.packed();
    packed.set_order(added_++);
    writes_->append(packed, {});
  }

  std::int64_t parts_added() const { return static_cast<std::int64_t>(added_); }

  // Visits the writes in the order added, until they are taken.
  void each_write(const std::function<void(const WriteRecord&)>& visit) const;

  // Once the logs are read, hands over their writes in the order added. `restore` takes back those
  // that are to be replayed, with any changes.
  void take_writes(const std::function<void(const WriteRecord&)>& visit);
  void restore(const WriteRecord& write);

  // Visits the events by time; at equal times writes first, then in the order added. A write is the
  // body of a PackedWrite. A query is its kind, the hash of its id, and its packed reads. Call it
  // once.
  void drain(const std::function<void(Timestamp, Words)>& visit);
  static constexpr std::size_t kQueryHeadWords = 2;

 private:
  void close_open_query();
  void sort_parts_by_id(Sorter& by_id);
  void join_queries();

  Sorter by_time_;
  std::unique_ptr<Spool> writes_ = std::make_unique<Spool>();
  std::uint64_t added_ = 0;
  std::vector<Word> record_;

  // The rows of a query may lie anywhere in a file. Neighbouring rows are joined into a part as
  // they are read. A map of ids would grow with the log, so the parts of a query are brought
  // together later, by sorting on the id's hash.
  std::unique_ptr<Spool> parts_ = std::make_unique<Spool>();
  std::uint64_t part_count_ = 0;
  std::string open_id_;
  std::uint64_t open_hash_ = 0;
  Timestamp open_time_{};
  std::vector<Word> open_;  // Its time and order, then its record; empty if no query is open.
};

}  // namespace lakesim
