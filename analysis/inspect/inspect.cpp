#include "analysis/inspect/inspect.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/inspect/zipf_fit.h"

namespace lakesim {
namespace {

// A round length that cuts the span into at most 300 bins.
Duration profile_bin(Duration span) {
  for (const Duration bin : std::span(kProbeTtls).subspan(1, kProbeTtls.size() - 2)) {
    if (span / bin < 300) {
      return bin;
    }
  }
  return std::chrono::days(span / std::chrono::days(300) + 1);
}

void count_write(LogProfile& profile, const Event& write) {
  const Action action = write.style->action;
  if (write.is_outside_period) {
    ++profile.writes_outside[action];
  } else if (write.at <= profile.span) {
    ++profile.writes[action];
    ++profile.tables[write.table].writes[action];
    ++profile.writes_by_bin[write.at / profile.bin];
  }
}

}  // namespace

std::int64_t TableUse::all_writes() const {
  return std::accumulate(writes.begin(), writes.end(), std::int64_t{0});
}

std::int64_t LogProfile::all_writes() const {
  return std::accumulate(writes_by_bin.begin(), writes_by_bin.end(), std::int64_t{0});
}

std::optional<double> LogProfile::zipf_exponent() const {
  std::vector<std::int64_t> reads;
  for (const TableId table : by_reads) {
    reads.push_back(tables[table].reads);
  }
  return fit_zipf_exponent(reads);
}

double LogProfile::share_of_hottest(std::size_t count) const {
  double reads = 0;
  for (const TableId table : std::span(by_reads).first(std::min(count, by_reads.size()))) {
    reads += static_cast<double>(tables[table].reads);
  }
  return reads / std::max(1.0, reuse.tables.lookups);
}

LogProfile profile_workload(const Workload& workload, Duration span, const Progress& progress) {
  LogProfile profile{.span = span, .bin = profile_bin(span)};
  profile.tables.resize(workload.catalog().size());
  profile.queries_by_bin.resize(span / profile.bin + 1);
  profile.writes_by_bin.resize(profile.queries_by_bin.size());

  ReuseMeter meter(span);
  const auto on_read = [&](const WalkedRead& read) {
    if (read.at > span) {
      return;
    }
    meter.add(read);
    ++profile.tables[read.table].reads;
    profile.tables[read.table].partition_reads += std::ssize(read.partitions);
    if (read.starts_query) {
      ++profile.queries_by_bin[read.at / profile.bin];
      if (constexpr int kPerReport = 1 << 14; ++profile.queries % kPerReport == 0) {
        progress.report("Measuring reuse", to_seconds(read.at) / (to_seconds(span) + 1e-9));
      }
    }
  };
  // A log's writes may go on after its last query.
  const Trace* trace = workload.trace();
  const Time end = trace == nullptr
                       ? span
                       : std::max(span, trace->facts().last_event - workload.log_span().first);
  walk_workload(workload, {}, end, on_read,
                [&](const WalkedWrite& write) { count_write(profile, write.event); });

  profile.reuse = meter.result();
  for (TableId table = 0; table < profile.tables.size(); ++table) {
    if (profile.tables[table].reads > 0) {
      profile.by_reads.push_back(table);
    }
  }
  std::ranges::stable_sort(profile.by_reads, std::greater<>(),
                           [&](TableId table) { return profile.tables[table].reads; });
  return profile;
}

}  // namespace lakesim
