#include "workloads/events.h"

#include <functional>
#include <queue>
#include <tuple>
#include <utility>

namespace lakesim {
namespace {

class MergedSources final : public EventSource {
 public:
  explicit MergedSources(std::vector<std::unique_ptr<EventSource>> sources)
      : sources_(std::move(sources)), heads_(sources_.size()) {
    for (std::size_t source = 0; source < sources_.size(); ++source) {
      advance(source);
    }
  }

  const Event* next() override {
    if (served_) {
      advance(*served_);
    }
    if (order_.empty()) {
      served_.reset();
      return nullptr;
    }
    served_ = std::get<2>(order_.top());
    order_.pop();
    return heads_[*served_];
  }

  void end_queries() override {
    for (const auto& source : sources_) {
      source->end_queries();
    }
  }

 private:
  using Rank = std::tuple<Time, bool, std::size_t>;

  void advance(std::size_t source) {
    if (const Event* head = heads_[source] = sources_[source]->next()) {
      order_.emplace(head->at, head->style == nullptr, source);
    }
  }

  std::vector<std::unique_ptr<EventSource>> sources_;
  std::vector<const Event*> heads_;
  std::priority_queue<Rank, std::vector<Rank>, std::greater<>> order_;
  std::optional<std::size_t> served_;  // Advanced only now, since its event had to stay valid.
};

}  // namespace

std::unique_ptr<EventSource> merge_sources(std::vector<std::unique_ptr<EventSource>> sources) {
  if (sources.size() == 1) {
    return std::move(sources.front());
  }
  return std::make_unique<MergedSources>(std::move(sources));
}

}  // namespace lakesim
