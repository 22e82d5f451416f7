#include "workloads/synthetic/generators.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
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
    if (stream.arrival.before && stream.arrival.delay) {
      look_ahead_ = stream.arrival.delay->quantile(0.999999);
    }
    draw_start();
  }

  const Event* next() override {
    while (trigger_ && start_ && (later_.empty() || start_->at - look_ahead_ <= later_.top().at)) {
      plan_queries_of_write(*start_);
      draw_start();
    }
    if (!later_.empty() && (trigger_ || !start_ || later_.top().at < start_->at)) {
      event_.at = later_.top().at;
      reads_.clear();
      for (const auto& [table, select] : later_.top().reads) {
        reads_.push_back({.table = table, .select = select});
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
    const TableChoice* choice;
    TableSet tables;
    PopularityPicker picker;
  };

  // A query whose tables are settled and whose time has not come.
  struct Later {
    Time at;
    std::uint64_t order;
    absl::InlinedVector<std::pair<TableId, const Selection*>, 2> reads;

    bool operator>(const Later& other) const {
      return std::pair(at, order) > std::pair(other.at, other.order);
    }
  };

  void add_table(const Catalog& catalog, const TableChoice& choice) {
    TableSet tables(catalog, choice.tables);
    const std::uint32_t size = tables.size();
    choosers_.push_back({&choice, std::move(tables), {choice.popularity, size}});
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

  void plan_queries_of_write(ScheduleClock::Tick write) {
    const Arrival& arrival = stream_->arrival;
    // A mean of 2.3 gives two queries, and a third with a chance of 30%.
    const auto queries =
        arrival.per_write ? static_cast<std::int64_t>(*arrival.per_write + picks_.uniform()) : 1;
    for (std::int64_t i = 0; i < queries; ++i) {
      choose_tables(write.at);
      reads_.front().table = write.follower;
      const Duration delay = arrival.delay ? arrival.delay->draw(picks_) : Duration();
      postpone(arrival.before ? write.at - std::min(delay, look_ahead_) : write.at + delay);
    }
  }

  void choose_tables(Time now) {
    reads_.clear();
    for (Chooser& chooser : choosers_) {
      const double chance = chooser.choice->chance.fraction;
      if (chance == 1 || picks_.chance(chance)) {
        const TableId table = chooser.tables[chooser.picker.pick(now, picks_)];
        reads_.push_back({.table = table, .select = &draw_selection(*chooser.choice)});
      }
    }
  }

  const Selection& draw_selection(const TableChoice& choice) {
    double drawn = choice.sometimes.empty() ? 0 : picks_.uniform();
    for (const OccasionalSelection& other : choice.sometimes) {
      drawn -= other.chance.fraction;
      if (drawn < 0) {
        return other.select;
      }
    }
    return choice.select;
  }

  void postpone(Time until) {
    Later later{until, postponed_++};
    for (const TableRead& read : reads_) {
      later.reads.emplace_back(read.table, read.select);
    }
    if (Time() <= until && until < kNever) {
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
  Duration look_ahead_{};                     // How long before its write a query can come.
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
