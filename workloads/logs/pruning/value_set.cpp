#include "workloads/logs/pruning/value_set.h"

#include <algorithm>
#include <utility>

namespace lakesim {

ValueSet::ValueSet(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::begin);
  for (Range& range : ranges) {
    if (range.begin >= range.end) {
      continue;
    }
    if (ranges_.empty() || ranges_.back().end < range.begin) {
      ranges_.push_back(std::move(range));
    } else if (ranges_.back().end < range.end) {
      ranges_.back().end = std::move(range.end);
    }
  }
}

ValueSet ValueSet::between(std::string_view begin, std::string_view end) {
  std::vector<Range> ranges(1);
  ranges[0].begin = begin;
  ranges[0].end = end;
  return ValueSet(std::move(ranges));
}

bool ValueSet::contains(std::string_view key) const {
  const auto range =
      std::ranges::partition_point(ranges_, [&](const Range& each) { return each.end <= key; });
  return range != ranges_.end() && range->begin <= key;
}

ValueSet ValueSet::intersection(const ValueSet& other) const {
  std::vector<Range> shared;
  auto mine = ranges_.begin();
  auto theirs = other.ranges_.begin();
  while (mine != ranges_.end() && theirs != other.ranges_.end()) {
    shared.push_back({std::max(mine->begin, theirs->begin), std::min(mine->end, theirs->end)});
    ++(mine->end < theirs->end ? mine : theirs);
  }
  return ValueSet(std::move(shared));
}

ValueSet ValueSet::others() const {
  std::vector<Range> gaps{{std::string(kBeforeValues), std::string(kAfterValues)}};
  for (const Range& range : ranges_) {
    gaps.back().end = range.begin;
    gaps.push_back({range.end, std::string(kAfterValues)});
  }
  return ValueSet(std::move(gaps));
}

}  // namespace lakesim
