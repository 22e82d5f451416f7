// The rows that the tasks of one file return, by version and row number. Row n of one version is
// taken to be the same record as row n of another.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <cstdint>

#include "sim/reading/row_geometry.h"

namespace lakesim {

class RowTally {
 public:
  void add(std::uint64_t version, RowRange rows);
  void add_torn() { ++torn_; }
  void add(const RowTally& other);

  // Whole rows.
  std::int64_t whole() const;
  std::int64_t whole_from(std::uint64_t version) const;
  std::int64_t torn() const { return torn_; }

  // How many of the row numbers below `end` came at least once.
  std::int64_t distinct_below(std::int64_t end) const;

 private:
  struct Run {
    std::uint64_t version;
    RowRange rows;
  };

  // A read needs a run for each version and two for each broken GET. This many need no allocation.
  static constexpr std::size_t kUsualRuns = 24;

  absl::InlinedVector<Run, kUsualRuns> runs_;
  std::int64_t torn_ = 0;
};

}  // namespace lakesim
