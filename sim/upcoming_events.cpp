#include "sim/upcoming_events.h"

#include <algorithm>

namespace lakesim {
namespace {

// What the previewed events touch must still be in the processor's cache when the last one comes.
constexpr std::ptrdiff_t kEventsInPreview = 48;

// A batch from another thread must be worth the wait for that thread to wake.
constexpr std::size_t kEventsFromOtherThread = 64 * kEventsInPreview;
constexpr std::size_t kMostLabelsInBatch = 1 << 16;

}  // namespace

UpcomingEvents::UpcomingEvents(std::unique_ptr<EventSource> source, Time first_query_at,
                               Preview preview, bool on_own_thread)
    : source_(std::move(source)),
      first_query_at_(first_query_at),
      preview_(std::move(preview)),
      batches_(
          [this, on_own_thread](Batch& batch) {
            return fill(batch, on_own_thread ? kEventsFromOtherThread : kEventsInPreview);
          },
          on_own_thread) {}

bool UpcomingEvents::fill(Batch& batch, std::size_t most_events) {
  if (!needs_queries_) {
    source_->end_queries();
  }
  auto& [events, reads, labels] = batch;
  events.clear();
  reads.clear();
  labels.clear();
  while (events.size() < most_events && labels.size() < kMostLabelsInBatch) {
    const Event* event = source_->next();
    if (event == nullptr) {
      break;
    }
    if (event->at < first_query_at_ && event->is_query()) {
      continue;
    }
    events.push_back(*event);
    for (const TableRead& read : event->reads) {
      reads.push_back(read);
      labels.insert(labels.end(), read.named.begin(), read.named.end());
    }
  }

  // The vectors have stopped growing, so the spans can now be pointed into them.
  const TableRead* next_read = reads.data();
  for (Event& event : events) {
    event.reads = {next_read, event.reads.size()};
    next_read += event.reads.size();
  }
  const PartitionLabel* next_label = labels.data();
  for (TableRead& read : reads) {
    read.named = {next_label, read.named.size()};
    next_label += read.named.size();
  }
  return !events.empty();
}

bool UpcomingEvents::preview_more() {
  if (next_ == end_) {
    const Batch* batch = batches_.next();
    if (batch == nullptr) {
      return false;
    }
    next_ = batch->events.data();
    end_ = next_ + batch->events.size();
  }
  previewed_until_ = next_ + std::min(kEventsInPreview, end_ - next_);
  preview_({next_, previewed_until_});
  return true;
}

}  // namespace lakesim
