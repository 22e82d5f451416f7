// The queries that calls to Glue amount to. An engine makes several calls for each table of a
// statement, so one client's calls on one table that follow each other closely are one query.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>
#include <string_view>

#include "io/sorter.h"
#include "workloads/logs/formats/cloudtrail/trail_record.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {

// A trail's records are in no order, so the calls are first sorted outside memory.
class GlueReads {
 public:
  // `read` is a partition, the table with a filter, or else just the table.
  void add(const TrailRecord& record, TargetId table, const ReadClaim& read);
  bool empty() const { return users_.empty(); }

  // Calls within `window` of the first are one query. Call it once.
  void claim(LogSink& sink, Duration window);

 private:
  Sorter by_client_and_table_;
  std::deque<std::string> users_;
  absl::flat_hash_map<std::string_view, Word> positions_;  // In `users_`.
};

}  // namespace lakesim
