// A workload's events, taken from their source a batch at a time so that the run can prepare for
// them.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "workloads/events.h"

namespace lakesim {

class UpcomingEvents {
 public:
  using Preview = std::function<void(std::span<const Event>)>;

  // `preview` is shown each batch before its first event is returned.
  UpcomingEvents(std::unique_ptr<EventSource> source, Preview preview)
      : source_(std::move(source)), preview_(std::move(preview)) {}

  // These two are as in EventSource.
  const Event* next() { return taken_ < events_.size() || refill() ? &events_[taken_++] : nullptr; }
  void end_queries() { source_->end_queries(); }

 private:
  bool refill();

  std::unique_ptr<EventSource> source_;
  Preview preview_;
  std::vector<Event> events_;
  std::size_t taken_ = 0;

  // What the spans of the events refer to.
  std::vector<TableRead> reads_;
  std::vector<PartitionLabel> labels_;
};

}  // namespace lakesim
