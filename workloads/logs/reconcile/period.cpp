#include "workloads/logs/reconcile/period.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/text.h"

namespace lakesim {
namespace {

// A silence means something only if it exceeds both of these.
constexpr Duration kOrdinarySilence = std::chrono::hours(1);
constexpr std::int64_t kOrdinaryGaps = 20;

// At most one query in this many, at each end, can be a stray.
constexpr std::size_t kQueriesPerStray = 50;

}  // namespace

PeriodFinder::PeriodFinder(std::span<const LogSummary> logs) {
  for (const LogSummary& log : logs) {
    auto known = std::ranges::find(write_logs_, log.format, &WriteLog::format);
    if (known == write_logs_.end()) {
      known = write_logs_.insert(known, {.format = log.format});
    }
    write_log_of_file_.push_back(known - write_logs_.begin());
    if (log.has_writes) {
      known->file = known->file.empty() ? log.file : known->file;
      known->has_queries |= log.has_queries;
    }
  }
}

void PeriodFinder::add_write(Time at, std::uint32_t file) {
  WriteLog& log = write_logs_[write_log_of_file_[file]];
  if (log.moments == 0) {
    log.span.first = at;
  }
  log.moments += log.moments == 0 || at != log.span.last ? 1 : 0;
  log.span.last = at;
}

Duration PeriodFinder::WriteLog::longest_silence() const {
  if (has_queries || moments < 2) {
    return kNever;
  }
  const Duration mean_gap = std::min(span.length() / (moments - 1), kNever / kOrdinaryGaps);
  return std::max(kOrdinarySilence, kOrdinaryGaps * mean_gap);
}

std::pair<TimeSpan, std::size_t> PeriodFinder::span_without_strays() const {
  const auto from_end = [&](std::size_t back) {
    return last_queries_[(queries_ - 1 - back) % last_queries_.size()];
  };
  // The span starts with the queries that cannot be strays, and grows until it meets a long gap.
  std::size_t early = std::min(queries_ / kQueriesPerStray, kMostStrays);
  std::size_t late = early;
  const Duration core = from_end(late) - first_queries_[early];
  const Duration long_gap = std::max(
      {kOrdinarySilence, core / 4, core / static_cast<std::int64_t>(queries_) * kOrdinaryGaps});
  while (early > 0 && first_queries_[early] - first_queries_[early - 1] <= long_gap) {
    --early;
  }
  while (late > 0 && from_end(late - 1) - from_end(late) <= long_gap) {
    --late;
  }
  return {{first_queries_[early], from_end(late)}, early + late};
}

LoggedPeriod PeriodFinder::period(const TraceFacts& facts) const {
  if (queries_ == 0) {
    const TimeSpan all{{}, facts.last_event};
    return {all, all, "It runs from the first write to the last."};
  }
  const auto [queries, strays] = span_without_strays();
  TimeSpan covered = queries;
  std::string start = "the first query";
  std::string end = "the last query";
  for (const WriteLog& log : write_logs_) {
    const Duration silence = log.longest_silence();
    if (log.span.first - queries.first > silence && log.span.first > covered.first) {
      covered.first = log.span.first;
      start = "the first write in " + log.file;
    }
    if (queries.last - log.span.last > silence && log.span.last < covered.last) {
      covered.last = log.span.last;
      end = "the last write in " + log.file;
    }
    if (covered.first > covered.last) {
      return {queries, std::nullopt,
              fmt::format("The queries run {}, but the writes in {} run {}, and no time has both "
                          "the queries and every log of writes.",
                          facts.spell(queries), log.file, facts.spell(log.span))};
    }
  }
  std::string reason = fmt::format("It runs from {} to {}.", start, end);
  if (covered.length() < queries.length()) {
    reason += fmt::format(
        " The other {} of queries are left out, because the writes of that time are unknown.",
        rounded(queries.length() - covered.length()));
  }
  if (strays > 0) {
    reason +=
        fmt::format(" It leaves out {}, far from all the others.",
                    counted(static_cast<std::int64_t>(strays), "stray query", "stray queries"));
  }
  return {queries, covered, reason};
}

}  // namespace lakesim
