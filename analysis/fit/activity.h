// A log's reads and writes, held in memory by table. Every step of the fit works on these.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "workloads/workload.h"

namespace lakesim::fitting {

// One table's part in a query.
struct Read {
  // Which of the table's partitions it takes.
  enum class Extent : std::uint8_t { all, newest, older, scattered, none };

  Time at{};
  TableId table = 0;
  std::uint32_t back = 0;  // How many partitions are newer than those that it takes.
  std::uint32_t partitions = 0;
  std::uint16_t stream = 0;  // A position in the workload's StreamSet.
  Extent extent = Extent::all;

  // Later steps of the fit fill in the rest.
  bool is_joined = false;    // Another of its query's reads leads the query.
  float period = 0;          // In seconds, if the read is one of a periodic series.
  std::uint32_t link = 0;    // One more than the position of its WriteLink, if it has one.
  std::uint32_t source = 0;  // The position of its QuerySource, unless it is joined.
};

// Ordered by table, and then by time.
using Reads = std::vector<Read*>;

struct WriteKind {
  Action action;
  bool own;
  auto operator<=>(const WriteKind&) const = default;
};

// One table's writes of one kind. Rows that change several partitions at once are one write.
struct WriteSeries {
  struct Extent {
    std::uint32_t back;
    std::uint32_t partitions;
  };

  WriteStyle style;
  std::vector<Time> times;
  std::vector<Extent> extents;       // Of the first writes.
  std::vector<Bytes> sizes;          // Of the first writes that give one.
  std::int64_t drops_of_oldest = 0;  // Among those with an extent.
};

struct TableActivity {
  std::vector<Read> reads;
  std::map<WriteKind, WriteSeries> writes;
  double partition_reads = 0;

  // After the writes that come before the first query.
  std::int64_t initial_partitions = 0;
  std::int64_t early_commits = 0;
};

struct Activity {
  struct QueryRead {
    TableId table;
    std::uint32_t position;  // In the table's reads.
    bool starts_query;
  };

  Duration span{};
  std::vector<TableActivity> tables;   // By TableId.
  std::vector<QueryRead> query_reads;  // In the log's order.
  std::int64_t queries = 0;

  // Calls `visit` with the reads of each query.
  template <class Visit>
  void for_each_query(Visit visit) {
    std::vector<Read*> reads;
    for (std::size_t i = 0; i < query_reads.size(); ++i) {
      reads.push_back(&tables[query_reads[i].table].reads[query_reads[i].position]);
      if (i + 1 == query_reads.size() || query_reads[i + 1].starts_query) {
        visit(reads);
        reads.clear();
      }
    }
  }
};

// Of the events from 0 to `span`, inclusive.
Activity record_activity(const Workload& workload, Duration span);

std::vector<Time> times_of(const Reads& reads);
std::vector<std::vector<Time>> times_by_table(const Reads& reads);

}  // namespace lakesim::fitting
