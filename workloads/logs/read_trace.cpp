#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "workloads/logs/log_caveats.h"
#include "workloads/logs/log_sink.h"
#include "workloads/logs/store/spooled_trace.h"
#include "workloads/trace.h"

namespace lakesim {
namespace {

[[noreturn]] void refuse_eventless(const TraceFacts& facts) {
  std::vector<std::string> reasons;
  for (const auto& [reason, rows] : facts.accounts.front().skipped) {
    reasons.push_back(fmt::format("{} {}", with_commas(rows), reason));
  }
  throw InputError(
      SourceLocation{facts.accounts.front().file},
      fmt::format("holds no queries or writes{}{}",
                  reasons.empty() ? "" : "; rows skipped: ", fmt::join(reasons, ", ")));
}

void find_start(const std::vector<FileTimes>& files, TraceFacts& facts) {
  const FileTimes& earliest =
      *std::ranges::min_element(files, {}, [](const FileTimes& each) { return each.span.first; });
  const FileTimes& latest =
      *std::ranges::max_element(files, {}, [](const FileTimes& each) { return each.span.last; });
  facts.start = earliest.span.first;
  if (latest.span.last - facts.start > kLongest) {
    throw InputError(
        SourceLocation{earliest.file},
        fmt::format("the events run from {} to {}{}, which is over 30 years; are seconds from the "
                    "start mixed with dates?",
                    format_timestamp(facts.start), format_timestamp(latest.span.last),
                    &latest == &earliest ? "" : " in " + latest.file));
  }
  if (earliest.assumed_seconds) {
    at_location(SourceLocation{earliest.file}, "",
                [&] { refuse_dates_taken_as_seconds(facts.start, latest.span.last); });
  }
}

}  // namespace

std::unique_ptr<Trace> read_trace(std::span<OpenLog> logs, const Progress& progress,
                                  const LogFormats& formats) {
  EventStore store;
  TraceFacts facts;
  std::vector<FileTimes> files;
  for (OpenLog& log : logs) {
    const LogFormat& format = format_of_log(log, formats);
    LogSink sink(log, format.name, store, facts, progress);
    format.read(log, sink);
    if (sink.span()) {
      files.push_back({log.input.location().file, *sink.span(), sink.has_queries(),
                       sink.assumed_utc(), sink.assumed_seconds()});
    }
  }
  if (files.empty()) {
    refuse_eventless(facts);
  }
  find_start(files, facts);
  add_time_caveats(files, facts);
  return spool_trace(store, std::move(facts), progress);
}

}  // namespace lakesim
