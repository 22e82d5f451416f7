#include "workloads/logs/store/spooled_trace.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "workloads/logs/log_caveats.h"
#include "workloads/logs/log_sink.h"

namespace lakesim {
namespace {

constexpr PartitionLabel kNoLabel = std::numeric_limits<PartitionLabel>::max();

// A spooled record is the time in two words, and then an EventStore's record. Its targets are
// positions in `addresses`; those of a query are distinct, and grouped by table.
constexpr std::size_t kKindWord = 2;

struct TargetAddress {
  std::uint32_t table;
  PartitionLabel label = kNoLabel;
};

class SpooledTrace final : public Trace {
 public:
  const TraceFacts& facts() const override { return known; }
  std::unique_ptr<EventSource> replay(std::span<const TableId> table_ids,
                                      std::span<const LogFile> logs, RandomKey key) const override;

  TraceFacts known;
  std::vector<EventKind> kinds;
  std::vector<TargetAddress> addresses;
  Spool spool;
};

class TraceReplay final : public EventSource {
 public:
  TraceReplay(const SpooledTrace& trace, std::span<const TableId> table_ids,
              std::span<const LogFile> logs, RandomKey key)
      : trace_(&trace),
        table_ids_(table_ids),
        logs_(logs),
        query_key_(key.with("queries")),
        write_key_(key.with("writes")),
        reader_(trace.spool, 0, trace.spool.end(), 16 << 10) {
    for (const Action action : all_of<Action>()) {
      styles_[action].action = action;
    }
  }

  const Event* next() override {
    const Words record = reader_.next();
    if (record.empty()) {
      return nullptr;
    }
    event_ = {.at = Time(wide_at(record, 0))};
    const EventKind& kind = trace_->kinds[record[kKindWord]];
    if (kind.action) {
      fill_write(*kind.action, record.subspan(kKindWord + 1));
    } else {
      fill_query(kind, record.subspan(kKindWord + 1));
    }
    return &event_;
  }

 private:
  void fill_write(Action action, Words rest) {
    const auto [table, label] = trace_->addresses[rest[0]];
    event_.key = write_key_.with(writes_++);
    event_.style = &styles_[action];
    event_.table = table_ids_[table];
    if (label != kNoLabel) {
      event_.partition = label;
    }
    if (rest.size() > 1) {
      event_.file_size = Bytes{static_cast<std::int64_t>(wide_at(rest, 1))};
    }
  }

  void fill_query(const EventKind& kind, Words targets) {
    const LogFile& log = logs_[kind.file];
    reads_.clear();
    labels_.resize(std::max(labels_.size(), targets.size()));
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const auto [table, label] = trace_->addresses[targets[i]];
      if (reads_.empty() || reads_.back().table != table_ids_[table]) {
        reads_.push_back({table_ids_[table], &log.select, {&labels_[i], 0}});
      }
      if (label != kNoLabel) {
        labels_[i] = label;
        reads_.back().named = {reads_.back().named.data(), reads_.back().named.size() + 1};
      }
    }
    event_.key = query_key_.with(queries_++);
    event_.reads = reads_;
    Random delays(query_key_.with(~queries_));
    event_.read_delay = log.read_delay.draw(delays);
    event_.settings = kind.settings ? &*kind.settings : nullptr;
  }

  const SpooledTrace* trace_;
  std::span<const TableId> table_ids_;
  std::span<const LogFile> logs_;
  // Queries and writes are numbered apart, so that adding a write log changes no query's draws.
  RandomKey query_key_;
  RandomKey write_key_;
  std::uint64_t queries_ = 0;
  std::uint64_t writes_ = 0;
  Spool::Reader reader_;
  EnumArray<Action, WriteStyle> styles_;
  Event event_;
  std::vector<TableRead> reads_;
  std::vector<PartitionLabel> labels_;
};

std::unique_ptr<EventSource> SpooledTrace::replay(std::span<const TableId> table_ids,
                                                  std::span<const LogFile> logs,
                                                  RandomKey key) const {
  return std::make_unique<TraceReplay>(*this, table_ids, logs, key);
}

// Takes the records in time order, and learns from them what the trace has to say.
class TraceWriter {
 public:
  TraceWriter(const EventStore& store, SpooledTrace& trace)
      : names_(store.names.sorted()),
        trace_(&trace),
        facts_(&trace.known),
        use_(names_.entries.size()) {
    trace.kinds = store.kinds;
    for (const EventKind& kind : store.kinds) {
      const RandomKey key{kind.settings ? digest_of(*kind.settings) : 0};
      kind_digests_.push_back(key.with(kind.action ? name_of(*kind.action) : "").bits);
    }
    for (const auto& [table, partition] : names_.entries) {
      if (facts_->tables.empty() || facts_->tables.back().name != table) {
        facts_->tables.push_back({.name = std::string(table)});
      }
      trace.addresses.push_back({static_cast<std::uint32_t>(facts_->tables.size() - 1)});
    }
    turn_of_table_.resize(facts_->tables.size());
  }

  void add(Timestamp time, Words record) {
    Word kind = record[0];
    body_.assign(record.begin() + 1, record.end());
    if (trace_->kinds[kind].action) {
      kind = add_write(kind);
    } else {
      add_query();
    }
    facts_->last_event = time - facts_->start;
    const auto at = static_cast<std::uint64_t>(facts_->last_event.count());
    trace_->spool.append(std::array{low_word(at), high_word(at), kind}, body_);
    digest_ = digest_.with(at ^ kind_digests_[kind]);
    for (const Word word : body_) {
      digest_ = digest_.with(word);
    }
  }

  void finish() {
    std::vector<bool> is_added(use_.size());
    for (const TargetId target : added_) {
      is_added[target] = true;
    }
    for (TargetId target = 0; target < use_.size(); ++target) {
      const auto& [table, partition] = names_.entries[target];
      digest_ = digest_.with(table).with(partition);
      if (!partition.empty() && !is_added[target]) {
        label(target);
        ++table_of(target).initial_partitions;
      }
    }
    for (const TargetId target : added_) {
      label(target);
    }
    facts_->fingerprint = digest_.bits;
    add_name_caveats(names_.entries, use_, *facts_);
  }

 private:
  LoggedTable& table_of(TargetId target) { return facts_->tables[trace_->addresses[target].table]; }
  bool names_partition(TargetId target) const { return !names_.entries[target].partition.empty(); }

  void label(TargetId target) {
    auto& names = table_of(target).partition_names;
    trace_->addresses[target].label = static_cast<PartitionLabel>(names.size());
    names.emplace_back(names_.entries[target].partition);
  }

  // Returns the kind that the write turns out to have.
  Word add_write(Word kind) {
    const TargetId target = body_[0] = names_.position[body_[0]];
    const bool is_new = !use_[target].any() && names_partition(target);
    kind = is_new ? trace_->kinds[kind].kind_if_new.value_or(kind) : kind;
    const Action action = *trace_->kinds[kind].action;
    ++facts_->writes[action];
    if (action == Action::add_partition) {
      table_of(target).gains_partitions = true;
      if (is_new) {
        added_.push_back(target);
      }
    } else if (action == Action::commit_snapshot) {
      table_of(target).has_snapshots = true;
    }
    use_[target].written = true;
    return kind;
  }

  void add_query() {
    ++facts_->queries;
    for (TargetId& target : body_) {
      target = names_.position[target];
      use_[target].read = true;
    }
    if (body_.size() > 1) {
      group_by_table();
    }
  }

  // Tables keep the order of their first rows. A read of a whole table, which sorts before its
  // partitions, takes their place.
  void group_by_table() {
    const std::uint64_t first_turn = ++turns_;
    order_.clear();
    for (const TargetId target : body_) {
      std::uint64_t& turn = turn_of_table_[trace_->addresses[target].table];
      turn = turn < first_turn ? ++turns_ : turn;
      order_.emplace_back(turn, target);
    }
    std::ranges::sort(order_);
    body_.clear();
    std::uint64_t whole_turn = 0;
    for (const auto& [turn, target] : order_) {
      if (turn != whole_turn && (body_.empty() || body_.back() != target)) {
        body_.push_back(target);
        whole_turn = names_partition(target) ? 0 : turn;
      }
    }
  }

  LogNames::Sorted names_;
  SpooledTrace* trace_;
  TraceFacts* facts_;
  std::vector<TargetUse> use_;
  std::vector<TargetId> added_;  // The partitions first seen in add_partition, in that order.
  std::vector<std::uint64_t> kind_digests_;
  RandomKey digest_;
  std::vector<Word> body_;
  std::vector<std::uint64_t> turn_of_table_;
  std::uint64_t turns_ = 0;
  std::vector<std::pair<std::uint64_t, TargetId>> order_;
};

}  // namespace

std::unique_ptr<Trace> spool_trace(EventStore& store, TraceFacts facts, const Progress& progress) {
  auto trace = std::make_unique<SpooledTrace>();
  trace->known = std::move(facts);
  TraceWriter writer(store, *trace);
  std::int64_t done = 0;
  store.drain([&](Timestamp time, Words record) {
    writer.add(time, record);
    constexpr std::int64_t kRecordsPerReport = 1 << 16;
    if (++done % kRecordsPerReport == 0) {
      progress.report("sorting by time",
                      static_cast<double>(done) / static_cast<double>(store.parts_added()));
    }
  });
  writer.finish();
  return trace;
}

}  // namespace lakesim
