#include "analysis/fit/write_links.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "analysis/fit/samples.h"

namespace lakesim::fitting {
namespace {

// The edges of the windows around a write. A read belongs to the write that is nearest to it.
constexpr auto kLagEdges = [] {
  using namespace std::chrono_literals;
  return std::to_array<Duration>(
      {-3h, -1h, -15min, -5min, -1min, -10s, 0s, 10s, 1min, 5min, 15min, 1h, 3h});
}();
constexpr std::size_t kLagWindows = kLagEdges.size() - 1;

// One table's writes, and the reads that might be tied to them.
struct ReadsAndWrites {
  std::span<const Time> writes;
  Reads reads;

  // The time around a write that is nearer to it than to any other.
  std::pair<Time, Time> reach_of(std::size_t write, Duration span) const {
    return {write == 0 ? Time() : (writes[write - 1] + writes[write]) / 2,
            write + 1 == writes.size() ? span : (writes[write] + writes[write + 1]) / 2};
  }

  std::span<Read* const> reads_between(Time from, Time to) const {
    const auto first = std::ranges::lower_bound(reads, from, {}, &Read::at);
    return {first, std::ranges::lower_bound(first, reads.end(), to, {}, &Read::at)};
  }
};

// The reads in one window around each of some writes.
struct WindowTally {
  double writes = 0;
  double observed = 0;
  double expected = 0;
  double squared_excess = 0;
  double writes_with_reads = 0;

  void add(double reads, double mean) {
    ++writes;
    observed += reads;
    expected += mean;
    squared_excess += (reads - mean) * (reads - mean);
    writes_with_reads += reads > 0 ? 1 : 0;
  }

  // The variance is taken across the writes, so that one burst of reads does not count as a link.
  bool shows_link() const {
    if (writes_with_reads < 3 || observed < 1.3 * expected) {
      return false;
    }
    const double excess = observed - expected;
    const double variance = std::max(squared_excess - excess * excess / writes, expected);
    return excess > 3 * std::sqrt(variance + 0.5);
  }
};

// Calls `visit` with each window around every `stride`th write: its number, its table, the write's
// time, and its own start and end.
template <class Visit>
void for_each_window(const std::vector<ReadsAndWrites>& tables, Duration span, std::size_t stride,
                     Visit visit) {
  std::size_t write = 0;
  for (const ReadsAndWrites& table : tables) {
    for (; write < table.writes.size(); write += stride) {
      const Time at = table.writes[write];
      const auto [first, last] = table.reach_of(write, span);
      for (std::size_t window = 0; window < kLagWindows; ++window) {
        const Time from = std::max(first, at + kLagEdges[window]);
        const Time to = std::min(last, at + kLagEdges[window + 1]);
        if (from < to) {
          visit(window, table, at, from, to);
        }
      }
    }
    write -= table.writes.size();
  }
}

// For each window, the share of its reads that are there because of the write.
std::array<double, kLagWindows> linked_shares(const std::vector<ReadsAndWrites>& tables,
                                              const RateProfile& profile, Duration span) {
  std::size_t writes = 0;
  double reads = 0;
  for (const ReadsAndWrites& table : tables) {
    writes += table.writes.size();
    reads += static_cast<double>(table.reads.size());
  }
  const std::size_t stride = stride_for(writes, 2000);
  const double whole = std::max(profile.weight_between({}, span), 1e-3);
  std::array<WindowTally, kLagWindows> tallies{};
  for_each_window(
      tables, span, stride,
      [&](std::size_t window, const ReadsAndWrites& table, Time /*write*/, Time from, Time to) {
        tallies[window].add(
            static_cast<double>(table.reads_between(from, to).size()),
            static_cast<double>(table.reads.size()) * profile.weight_between(from, to) / whole);
      });
  // The linked reads raised the rate that was expected. The other reads give the true one.
  double other_reads = reads;
  double other_expected = reads;
  for (const WindowTally& tally : tallies) {
    if (tally.shows_link()) {
      other_reads -= tally.observed * static_cast<double>(stride);
      other_expected -= tally.expected * static_cast<double>(stride);
    }
  }
  const double background = std::clamp(other_reads / std::max(other_expected, 1.0), 0.0, 1.0);
  std::array<double, kLagWindows> shares{};
  std::ranges::transform(tallies, shares.begin(), [&](const WindowTally& tally) {
    return tally.shows_link() ? 1 - background * tally.expected / tally.observed : 0;
  });
  return shares;
}

void mark_linked_reads(const std::vector<ReadsAndWrites>& tables, WriteKind kind,
                       const std::array<double, kLagWindows>& shares, Duration span,
                       std::vector<WriteLink>& links) {
  std::array<Reads, kLagWindows> linked;
  std::array<std::vector<double>, kLagWindows> lags;
  std::array<double, kLagWindows> owed{};  // Spreads the marks evenly over a window's reads.
  for_each_window(
      tables, span, 1,
      [&](std::size_t window, const ReadsAndWrites& table, Time write, Time from, Time to) {
        if (shares[window] == 0) {
          return;
        }
        for (Read* read : table.reads_between(from, to)) {
          owed[window] += shares[window];
          if (owed[window] > 0.5) {
            owed[window] -= 1;
            linked[window].push_back(read);
            lags[window].push_back(to_seconds(std::chrono::abs(read->at - write)));
          }
        }
      });
  for (std::size_t window = 0; window < kLagWindows; ++window) {
    if (linked[window].empty()) {
      continue;
    }
    const UniformFit lag(lags[window]);
    const Duration low = readable_duration(lag.low());
    const Duration high = readable_duration(lag.high());
    links.push_back({kind, kLagEdges[window] < Duration(),
                     low < high ? Drawn<Duration>(Drawn<Duration>::Kind::uniform, {low, high})
                                : Drawn<Duration>(low)});
    for (Read* read : linked[window]) {
      read->link = static_cast<std::uint32_t>(links.size());
    }
  }
}

}  // namespace

void link_reads_to_writes(const Cohort& cohort, const Activity& activity,
                          const std::vector<RateProfile>& profiles, std::vector<WriteLink>& links) {
  std::map<WriteKind, std::size_t> writes;
  for (const TableId table : cohort.tables) {
    for (const auto& [kind, series] : activity.tables[table].writes) {
      writes[kind] += series.times.size();
    }
  }
  for (const auto& [kind, count] : writes) {
    const double gap = to_seconds(activity.span) * static_cast<double>(cohort.tables.size()) /
                       static_cast<double>(count);
    std::map<std::uint16_t, Reads> by_stream;
    for (Read* read : cohort.reads) {
      // A dashboard that refreshes several times between two writes follows its own clock.
      if (read->link == 0 && (read->period == 0 || read->period > 0.6 * gap)) {
        by_stream[read->stream].push_back(read);
      }
    }
    for (const auto& [stream, reads] : by_stream) {
      std::vector<ReadsAndWrites> tables;
      for (auto first = reads.begin(); first != reads.end();) {
        const TableId table = (*first)->table;
        const auto end = std::ranges::upper_bound(first, reads.end(), table, {}, &Read::table);
        if (const auto& all = activity.tables[table].writes; all.contains(kind)) {
          tables.push_back({all.at(kind).times, {first, end}});
        }
        first = end;
      }
      const RateProfile profile(times_of(reads), activity.span, profiles[stream]);
      const auto shares = linked_shares(tables, profile, activity.span);
      if (std::ranges::max(shares) > 0) {
        mark_linked_reads(tables, kind, shares, activity.span, links);
      }
    }
  }
}

}  // namespace lakesim::fitting
