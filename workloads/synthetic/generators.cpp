#include "workloads/synthetic/generators.h"

#include <absl/container/inlined_vector.h>

#include <functional>
#include <queue>
#include <utility>

#include "workloads/workload.h"

namespace lakesim {
namespace {

class WriteGenerator final : public EventSource {
 public:
  WriteGenerator(const Catalog& catalog, const WriteStream& stream, RandomKey key)
      : tables_(catalog, stream.tables),
        clock_(stream.schedule, tables_.size(), key.with("times")),
        random_(key.with("writes")),
        event_{.style = &stream.style, .scheduled = !stream.schedule.poisson} {}

  const Event* next() override {
    const auto tick = clock_.next();
    if (!tick) {
      return nullptr;
    }
    event_.at = tick->at;
    event_.table = tables_[tick->follower];
    event_.key = random_.branch();
    return &event_;
  }

 private:
  TableSet tables_;
  ScheduleClock clock_;
  Random random_;
  Event event_;
};

class QueryGenerator final : public EventSource {
 public:
  QueryGenerator(const Catalog& catalog, const QueryStream& stream, std::uint32_t number,
                 std::unique_ptr<EventSource> trigger, RandomKey key)
      : stream_(&stream),
        trigger_(std::move(trigger)),
        picks_(key.with("tables")),
        random_(key.with("queries")),
        event_{.stream = number} {
    add_table(catalog, stream.first);
    for (const TableChoice& join : stream.joins) {
      add_table(catalog, join);
    }
    if (!trigger_) {
      clock_.emplace(stream.arrival.schedule, 1, key.with("times"));
    }
    draw_start();
  }

  const Event* next() override {
    while (trigger_ && start_ && (later_.empty() || start_->at <= later_.top().at)) {
      choose_tables(start_->at);
      reads_.front().table = start_->follower;
      const auto& delay = stream_->arrival.delay;
      postpone(start_->at + (delay ? delay->draw(picks_) : Duration()));
      draw_start();
    }
    if (!later_.empty() && (!start_ || later_.top().at < start_->at)) {
      event_.at = later_.top().at;
      for (std::size_t i = 0; i < reads_.size(); ++i) {
        reads_[i].table = later_.top().tables[i];
      }
      later_.pop();
    } else if (start_) {
      event_.at = start_->at;
      choose_tables(event_.at);
      draw_start();
    } else {
      return nullptr;
    }
    describe();
    return &event_;
  }

  void end_queries() override {
    start_.reset();
    later_ = {};
  }

 private:
  struct Chooser {
    TableSet tables;
    PopularityPicker picker;
  };

  // A query whose tables are settled and whose time has not come.
  struct Later {
    Time at;
    std::uint64_t order;
    absl::InlinedVector<TableId, 4> tables;

    bool operator>(const Later& other) const {
      return std::pair(at, order) > std::pair(other.at, other.order);
    }
  };

  void add_table(const Catalog& catalog, const TableChoice& choice) {
    TableSet tables(catalog, choice.tables);
    const std::uint32_t size = tables.size();
    choosers_.push_back({std::move(tables), {choice.popularity, size}});
    reads_.push_back({.select = &choice.select});
  }

  // With a trigger, the tick's follower is the table that was written.
  void draw_start() {
    if (clock_) {
      start_ = clock_->next();
      return;
    }
    const Event* write = trigger_->next();
    while (write != nullptr && !choosers_.front().tables.contains(write->table)) {
      write = trigger_->next();
    }
    start_ = write != nullptr ? std::optional(ScheduleClock::Tick{write->at, write->table})
                              : std::nullopt;
  }

  void choose_tables(Time now) {
    for (std::size_t i = 0; i < reads_.size(); ++i) {
      reads_[i].table = choosers_[i].tables[choosers_[i].picker.pick(now, picks_)];
    }
  }

  void postpone(Time until) {
    Later later{until, postponed_++};
    for (const TableRead& read : reads_) {
      later.tables.push_back(read.table);
    }
    if (until < kNever) {
      later_.push(std::move(later));
    }
  }

  // Each draw has its own key, so that changing one setting leaves the other draws as they were.
  void describe() {
    event_.key = random_.branch();
    event_.reads = reads_;
    Random delay(event_.key.with(1));
    event_.read_delay = stream_->read_delay.draw(delay);
    event_.settings = stream_->settings ? &*stream_->settings : nullptr;
    if (const double share = stream_->without_settings.fraction;
        share > 0 && Random(event_.key.with(2)).chance(share)) {
      event_.settings = &QuerySettings::bypass();
    }
    Random repeating(event_.key.with(3));
    double drawn = repeating.uniform();
    for (const Repeat& repeat : stream_->repeats) {
      drawn -= repeat.chance.fraction;
      if (drawn < 0) {
        postpone(event_.at + repeat.gap.draw(repeating));
        break;
      }
    }
  }

  const QueryStream* stream_;
  std::unique_ptr<EventSource> trigger_;
  std::optional<ScheduleClock> clock_;
  std::optional<ScheduleClock::Tick> start_;  // Of the next query that is no repeat.
  std::vector<Chooser> choosers_;
  std::priority_queue<Later, std::vector<Later>, std::greater<>> later_;
  std::uint64_t postponed_ = 0;
  Random picks_;
  Random random_;
  std::vector<TableRead> reads_;
  Event event_;
};

}  // namespace

std::unique_ptr<EventSource> generate_writes(const Catalog& catalog, const WriteStream& stream,
                                             RandomKey key) {
  return std::make_unique<WriteGenerator>(catalog, stream, key);
}

std::unique_ptr<EventSource> generate_queries(const Catalog& catalog, const QueryStream& stream,
                                              std::uint32_t number,
                                              std::unique_ptr<EventSource> trigger, RandomKey key) {
  return std::make_unique<QueryGenerator>(catalog, stream, number, std::move(trigger), key);
}

}  // namespace lakesim
