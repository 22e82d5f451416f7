#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "base/text.h"
#include "io/timestamp.h"
#include "workloads/logs/log_sink.h"
#include "workloads/logs/objects/object_events.h"
#include "workloads/logs/reconcile/reconcile.h"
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

void find_start(const std::vector<LogSummary>& logs, TraceFacts& facts) {
  const LogSummary& earliest = *std::ranges::min_element(logs, {}, &LogSummary::first);
  const LogSummary& latest = *std::ranges::max_element(logs, {}, &LogSummary::last);
  facts.start = earliest.first;
  if (latest.last - facts.start > kLongest) {
    throw InputError(
        SourceLocation{earliest.file},
        fmt::format("the events run from {} to {}{}, which is over 30 years; are seconds from the "
                    "start mixed with dates?",
                    format_timestamp(facts.start), format_timestamp(latest.last),
                    &latest == &earliest ? "" : " in " + latest.file));
  }
  if (earliest.assumed_seconds) {
    at_location(SourceLocation{earliest.file}, "",
                [&] { refuse_dates_taken_as_seconds(facts.start, latest.last); });
  }
}

}  // namespace

std::unique_ptr<Trace> read_trace(std::span<OpenLog> logs, const Progress& progress,
                                  const LogFormats& formats, std::span<const CatalogRow> catalog) {
  EventStore store;
  TraceFacts facts;
  std::deque<LogSink> sinks;       // Of the logs that make more claims once all have been read.
  LogSink* bucket_sink = nullptr;  // Of the first log that shows objects.
  for (OpenLog& log : logs) {
    log.reopen();
    const LogFormat& format = format_of_log(log, formats);
    LogSink& sink = sinks.emplace_back(log, format, formats, store, facts, progress);
    for (bool more = sink.first_file(); more; more = sink.next_file()) {
      format.read(log, sink);
    }
    sink.finish();
    log.close();
    if (store.objects && bucket_sink == nullptr) {
      bucket_sink = &sink;
    } else if (!sink.holds_back_queries()) {
      sinks.pop_back();
    }
  }
  const bool has_query_log = std::ranges::any_of(store.logs, &LogSummary::has_queries);
  for (LogSink& sink : sinks) {
    sink.settle_held_queries(has_query_log);
  }
  if (bucket_sink != nullptr) {
    claim_object_writes(store, *bucket_sink);
    claim_listings(store, *bucket_sink);
    facts.objects = store.objects;
  }
  if (std::ranges::none_of(store.logs, &LogSummary::has_events)) {
    refuse_eventless(facts);
  }
  find_start(store.logs, facts);
  return reconcile(store, std::move(facts), catalog, progress);
}

}  // namespace lakesim
