#include "workloads/logs/store/spooled_trace.h"

#include <algorithm>
#include <array>

#include "base/big_vector.h"
#include "workloads/no_partitions.h"

namespace lakesim {
namespace {

class TraceReplay final : public EventSource {
 public:
  TraceReplay(const SpooledTrace& trace, std::span<const TableId> table_ids,
              std::span<const LogFile> logs, RandomKey key, TimeSpan period)
      : trace_(&trace),
        table_ids_(table_ids),
        logs_(logs),
        period_(period),
        query_key_(key.with("queries")),
        write_key_(key.with("writes")),
        reader_(trace.spool(), 0, trace.spool().end(), 16 << 10) {
    for (const Action action : all_of<Action>()) {
      styles_[action].action = action;
      own_styles_[action] = {.action = action, .own = true};
    }
  }

  [[gnu::flatten]] const Event* next() override {
    for (Words record = reader_.next(); !record.empty(); record = reader_.next()) {
      reader_.preview([&](Words upcoming) { prefetch_addresses(upcoming.subspan(kTimeWords)); });
      const Time at(wide_at(record, 0));
      const Words body = record.subspan(kTimeWords);
      if (PackedWrite::is_body(body)) {
        fill_write(at, WriteRecord::unpacked({}, body));
        return &write_;
      }
      if (period_.contains(at)) {
        fill_query(at, trace_->kinds[body[0]], body.subspan(1));
        return &query_;
      }
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t kTimeWords = 2;

  void prefetch_addresses(Words record) const {
    if (PackedWrite::is_body(record)) {
      prefetch_item(trace_->addresses[WriteRecord::unpacked({}, record).target]);
    } else {
      unpack_reads(record.subspan(1),
                   [&](const ReadClaim& read) { prefetch_item(trace_->addresses[read.target]); });
    }
  }

  void fill_write(Time at, const WriteRecord& write) {
    const auto [table, label] = trace_->addresses[write.target];
    write_.at = std::max(at, period_.first) - period_.first;
    write_.key = write_key_.with(at < period_.first ? ~early_writes_++ : writes_++);
    write_.style =
        &(write.origin == WriteOrigin::replayed_engine ? own_styles_ : styles_)[write.action];
    write_.table = table_ids_[table];
    write_.partition = label != TargetAddress::kNoLabel ? std::optional(label) : std::nullopt;
    write_.file_size = write.size;
    write_.is_outside_period = !period_.contains(at);
    write_.commit = write.commit;
    write_.commit_goes_on = trace_->commit_goes_on[early_writes_ + writes_ - 1];
  }

  void fill_query(Time at, const QueryKind& kind, Words packed) {
    const LogFile& log = logs_[kind.file];
    reads_.clear();
    labels_.resize(std::max(labels_.size(), packed.size()));
    PartitionLabel* next_label = labels_.data();
    unpack_reads(packed, [&](const ReadClaim& read) {
      const auto [table, label] = trace_->addresses[read.target];
      if (reads_.empty() || reads_.back().table != table_ids_[table]) {
        const bool is_empty = read.evidence == ReadEvidence::matched_nothing;
        reads_.push_back({table_ids_[table],
                          is_empty ? &no_partitions() : &log.select,
                          {next_label, 0},
                          read.filter});
      }
      if (label != TargetAddress::kNoLabel) {
        *next_label++ = label;
        reads_.back().named = {reads_.back().named.data(), reads_.back().named.size() + 1};
      }
    });
    query_.at = at - period_.first;
    query_.key = query_key_.with(queries_++);
    query_.reads = reads_;
    query_.stream = kind.stream;
    Random delays(query_key_.with(~queries_));
    query_.read_delay = log.read_delay.draw(delays);
    query_.settings = kind.settings ? &*kind.settings : nullptr;
  }

  const SpooledTrace* trace_;
  std::span<const TableId> table_ids_;
  std::span<const LogFile> logs_;
  TimeSpan period_;
  // Queries, writes and the writes before the period are numbered apart, so that more of one kind
  // changes no draw of another.
  RandomKey query_key_;
  RandomKey write_key_;
  std::uint64_t queries_ = 0;
  std::uint64_t writes_ = 0;
  std::uint64_t early_writes_ = 0;
  Spool::Reader reader_;
  EnumArray<Action, WriteStyle> styles_;
  EnumArray<Action, WriteStyle> own_styles_;
  Event write_;
  Event query_;
  std::vector<TableRead> reads_;
  std::vector<PartitionLabel> labels_;
};

}  // namespace

void SpooledTrace::append_query(Time at, Word kind, Words reads) {
  spool_.append(std::array{low_word(at.count()), high_word(at.count()), kind}, reads);
}

void SpooledTrace::append_write(Time at, const WriteRecord& write) {
  spool_.append(std::array{low_word(at.count()), high_word(at.count())}, write.packed().body());
}

std::unique_ptr<EventSource> SpooledTrace::replay(std::span<const TableId> table_ids,
                                                  std::span<const LogFile> logs, RandomKey key,
                                                  TimeSpan period) const {
  return std::make_unique<TraceReplay>(*this, table_ids, logs, key, period);
}

}  // namespace lakesim
