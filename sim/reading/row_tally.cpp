#include "sim/reading/row_tally.h"

#include <algorithm>

namespace lakesim {

void RowTally::add(std::uint64_t version, RowRange rows) {
  if (rows.count() <= 0) {
    return;
  }
  if (!runs_.empty() && runs_.back().version == version && runs_.back().rows.end == rows.first) {
    runs_.back().rows.end = rows.end;
  } else {
    runs_.push_back({version, rows});
  }
}

void RowTally::add(const RowTally& other) {
  for (const Run& run : other.runs_) {
    add(run.version, run.rows);
  }
  torn_ += other.torn_;
}

std::int64_t RowTally::whole() const {
  std::int64_t rows = 0;
  for (const Run& run : runs_) {
    rows += run.rows.count();
  }
  return rows;
}

std::int64_t RowTally::whole_from(std::uint64_t version) const {
  std::int64_t rows = 0;
  for (const Run& run : runs_) {
    rows += run.version == version ? run.rows.count() : 0;
  }
  return rows;
}

std::int64_t RowTally::distinct_below(std::int64_t end) const {
  auto sorted = runs_;
  std::ranges::sort(sorted, {}, [](const Run& run) { return run.rows.first; });
  std::int64_t distinct = 0;
  std::int64_t reached = 0;
  for (const Run& run : sorted) {
    const std::int64_t run_end = std::min(run.rows.end, end);
    distinct += std::max<std::int64_t>(0, run_end - std::max(run.rows.first, reached));
    reached = std::max(reached, run_end);
  }
  return distinct;
}

}  // namespace lakesim
