#include "sim/upcoming_events.h"

namespace lakesim {
namespace {

// What a batch touches must still be in the processor's cache when its last event comes.
constexpr std::size_t kEventsInBatch = 48;
constexpr std::size_t kLabelsInBatch = 4096;

}  // namespace

bool UpcomingEvents::refill() {
  events_.clear();
  reads_.clear();
  labels_.clear();
  taken_ = 0;
  while (events_.size() < kEventsInBatch && labels_.size() < kLabelsInBatch) {
    const Event* event = source_->next();
    if (event == nullptr) {
      break;
    }
    events_.push_back(*event);
    for (const TableRead& read : event->reads) {
      reads_.push_back(read);
      labels_.insert(labels_.end(), read.named.begin(), read.named.end());
    }
  }

  // The vectors have stopped growing, so the spans can now be pointed into them.
  const TableRead* reads = reads_.data();
  for (Event& event : events_) {
    event.reads = {reads, event.reads.size()};
    reads += event.reads.size();
  }
  const PartitionLabel* labels = labels_.data();
  for (TableRead& read : reads_) {
    read.named = {labels, read.named.size()};
    labels += read.named.size();
  }
  preview_(events_);
  return !events_.empty();
}

}  // namespace lakesim
