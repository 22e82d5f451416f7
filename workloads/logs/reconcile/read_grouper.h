// Puts the reads of one query into the form in which they are replayed.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "workloads/logs/reconcile/partition_names.h"

namespace lakesim {

inline bool takes_no_partition(const ReadClaim& read) {
  return read.evidence == ReadEvidence::matched_nothing || read.evidence == ReadEvidence::inspected;
}

class ReadGrouper {
 public:
  // `targets` must outlive this object.
  ReadGrouper(const TargetTables& targets, std::size_t tables)
      : targets_(&targets), table_turns_(tables) {}

  // Leaves each table's reads together and distinct, in the order of the tables' first rows. A read
  // of a whole table takes the place of reads of its partitions, and any read takes the place of
  // one that matched nothing. The first read of a table gets one number for all of its filters.
  void group_by_table(std::vector<ReadClaim>& reads);

  // A hash of a query whose reads have been grouped, by which another log's record of it is known.
  // It covers the id and the tables, and without an id the partitions too. Order does not matter.
  std::uint64_t signature(std::span<const ReadClaim> reads, Word id) const;

 private:
  struct OrderedRead {
    std::uint64_t turn = 0;  // Rises with the first row of its table.
    ReadClaim read;
  };

  void drop_covered_reads();
  void join_filters();

  const TargetTables* targets_;
  std::vector<std::uint64_t> table_turns_;  // Each table's turn in the query that last read it.
  std::uint64_t turns_ = 0;

  // Of the query at hand:
  std::vector<OrderedRead> ordered_;
  std::vector<std::pair<std::uint64_t, Word>> filters_;  // With their tables' turns.
};

}  // namespace lakesim
