// A workload's events, taken from their source a batch at a time so that the run can prepare for
// them. Events depend on nothing in the run, so a second thread can make them.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/read_ahead.h"
#include "workloads/events.h"

namespace lakesim {

class UpcomingEvents {
 public:
  using Preview = std::function<void(std::span<const Event>)>;

  // `preview` is shown a few events at a time, before the first of them is returned. Queries
  // before `first_query_at` are left out.
  UpcomingEvents(std::unique_ptr<EventSource> source, Time first_query_at, Preview preview,
                 bool on_own_thread);

  // These two are as in EventSource.
  const Event* next() { return next_ != previewed_until_ || preview_more() ? next_++ : nullptr; }
  void end_queries() { needs_queries_ = false; }

 private:
  struct Batch {
    std::vector<Event> events;

    // What the spans of the events refer to.
    std::vector<TableRead> reads;
    std::vector<PartitionLabel> labels;
  };

  bool fill(Batch& batch, std::size_t most_events);
  bool preview_more();

  std::unique_ptr<EventSource> source_;
  Time first_query_at_;
  Preview preview_;
  std::atomic<bool> needs_queries_ = true;

  // Within the current batch:
  const Event* next_ = nullptr;
  const Event* previewed_until_ = nullptr;
  const Event* end_ = nullptr;

  ReadAhead<Batch> batches_;
};

}  // namespace lakesim
