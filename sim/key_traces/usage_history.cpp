#include "sim/key_traces/usage_history.h"

#include <algorithm>

namespace lakesim {

Time Marks::at(std::size_t mark) const {
  return length_ ? Period{start_, *length_}.edge(static_cast<int>(mark))
                 : start_ + spacing_ * static_cast<std::int64_t>(mark);
}

std::size_t Marks::count_until(Time time) const {
  if (!length_) {
    return time < start_ ? 0 : (time - start_) / spacing_ + 1;
  }
  std::size_t count = 0;
  while (count < Period::kBins && at(count) <= time) {
    ++count;
  }
  return count;
}

int Marks::widen_for(Time time) {
  constexpr std::size_t kMostMarks = 4096;
  int doublings = 0;
  for (; count_until(time) > kMostMarks; ++doublings) {
    spacing_ *= 2;
  }
  return doublings;
}

std::size_t Marks::nearest(Time time) const {
  return count_until(length_ ? time : time + spacing_ / 2) - 1;
}

UsageHistory::Totals UsageHistory::totals_of(Usage usage, Time now) {
  // This works on a copy, so that rounding errors do not depend on which marks were recorded.
  return {usage.found,
          usage.looked_up_bytes,
          usage.missed_bytes,
          usage.entries.take_area(now),
          usage.bytes.take_area(now),
          now};
}

void UsageHistory::note(Usage& usage, Time now) {
  if (totals_.empty()) {
    usage.peak_entries = usage.entries.level();
    usage.peak_bytes = usage.bytes.level();
  }
  totals_.push_back(totals_of(usage, now));
}

void UsageHistory::thin(int doublings) {
  std::size_t kept = 0;
  for (std::size_t mark = 0; mark < totals_.size(); mark += std::size_t{1} << doublings) {
    totals_[kept++] = totals_[mark];
  }
  totals_.resize(kept);
}

std::vector<Tally> UsageHistory::bins(const Marks& marks, const Period& period,
                                      const Usage& usage) const {
  const auto at_edge = [&](int edge) {
    if (edge == Period::kBins) {
      return totals_of(usage, period.end());
    }
    return totals_[edge == 0 ? 0 : std::min(marks.nearest(period.edge(edge)), totals_.size() - 1)];
  };
  std::vector<Tally> bins(Period::kBins);
  for (int bin = 0; bin < Period::kBins; ++bin) {
    const Totals from = at_edge(bin);
    const Totals to = at_edge(bin + 1);
    const auto count = [&](Found found) {
      return static_cast<double>(to.found[found] - from.found[found]);
    };
    Tally& tally = bins[bin];
    tally[Count::misses_cold] = count(Found::cold);
    tally[Count::misses_evicted] = count(Found::evicted);
    tally[Count::misses_expired] = count(Found::expired);
    tally[Count::misses_invalidated] = count(Found::invalidated);
    tally[Count::bytes_looked_up] = to.looked_up_bytes - from.looked_up_bytes;
    tally[Count::bytes_hit] =
        std::max(tally[Count::bytes_looked_up] - (to.missed_bytes - from.missed_bytes), 0.0);
    tally[Count::hits] = count(Found::hit) + count(Found::hit_refresh_due);
    tally[Count::refresh_calls] = count(Found::hit_refresh_due);
    tally[Count::entry_seconds] = std::max(to.entry_seconds - from.entry_seconds, 0.0);
    tally[Count::byte_seconds] = std::max(to.byte_seconds - from.byte_seconds, 0.0);
    tally[Count::seconds] = to_seconds(to.at - from.at);
  }
  return bins;
}

}  // namespace lakesim
