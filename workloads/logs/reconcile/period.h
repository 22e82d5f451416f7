// Which stretch of time the logs can speak for.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "workloads/logs/store/event_store.h"
#include "workloads/trace.h"

namespace lakesim {

// Is told of every event in time order, and keeps a bounded number of their times.
class PeriodFinder {
 public:
  // `logs` must outlive this object.
  explicit PeriodFinder(std::span<const LogSummary> logs);

  void add_query(Time at) {
    if (queries_ < kMostStrays + 1) {
      first_queries_.push_back(at);
    }
    last_queries_[queries_++ % last_queries_.size()] = at;
  }
  void add_write(Time at, std::uint32_t file);

  // `facts` has its start and its last event.
  LoggedPeriod period(const TraceFacts& facts) const;

 private:
  static constexpr std::size_t kMostStrays = 1023;  // At each end.

  // The files of one format are taken together, since a log may have been split.
  struct WriteLog {
    std::string format;
    std::string file;          // The first of them.
    bool has_queries = false;  // Some file has both writes and queries.
    TimeSpan span;
    std::int64_t moments = 0;  // The distinct times at which it has writes.

    // The silence that shows that it was not being kept.
    Duration longest_silence() const;
  };

  // The queries' span without stray ones, and how many those are.
  std::pair<TimeSpan, std::size_t> span_without_strays() const;

  std::size_t queries_ = 0;
  std::vector<Time> first_queries_;
  std::array<Time, kMostStrays + 1> last_queries_{};  // A ring.
  std::vector<WriteLog> write_logs_;
  std::vector<std::size_t> write_log_of_file_;
};

}  // namespace lakesim
