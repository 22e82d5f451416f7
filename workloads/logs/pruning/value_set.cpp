#include "workloads/logs/pruning/value_set.h"

#include <algorithm>
#include <utility>

namespace lakesim {

ValueSet::ValueSet(std::vector<Range> ranges) : ranges_(std::move(ranges)) {
  std::erase_if(ranges_, [](const Range& range) { return range.begin >= range.end; });
  if (ranges_.size() < 2) {
    return;
  }
  std::ranges::sort(ranges_, {}, &Range::begin);
  auto last = ranges_.begin();
  for (auto next = last + 1; next != ranges_.end(); ++next) {
    if (last->end < next->begin) {
      std::swap(*++last, *next);
    } else if (last->end < next->end) {
      last->end = std::move(next->end);
    }
  }
  ranges_.erase(last + 1, ranges_.end());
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
