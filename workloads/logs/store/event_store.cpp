#include "workloads/logs/store/event_store.h"

#include <algorithm>
#include <utility>

namespace lakesim {
namespace {

constexpr std::uint64_t kAfterWrites = std::uint64_t{1} << 63;
constexpr std::size_t kRankWords = 4;

}  // namespace

std::uint64_t hash_of_id(std::string_view id) {
  return id.empty() ? 0 : std::hash<std::string_view>()(id) | 1;
}

void EventStore::add_write(WriteRecord write) {
  names.mark_written(write.target);
  write.order = added_++;
  writes_->append(write.packed(), {});
}

void EventStore::add_query(Timestamp time, Word kind, std::span<const ReadClaim> reads,
                           std::string_view id, bool is_partial) {
  const std::uint64_t order = kAfterWrites | added_++;
  const auto pack_into = [&](std::vector<Word>& words) {
    for (const ReadClaim& read : reads) {
      names.mark_read(read.target);
      pack_read(read, words);
    }
  };
  if (id.empty() || !is_partial) {
    record_.clear();
    record_.push_back(kind);
    record_.push_back(low_word(hash_of_id(id)));
    pack_into(record_);
    by_time_.add({time.count(), order}, record_);
    return;
  }
  // A row of another time is a part of its own, so that tables keep the order of their times.
  if (open_.empty() || time != open_time_ || id != open_id_ || kind != open_[kRankWords]) {
    close_open_query();
    open_id_ = id;
    open_hash_ = hash_of_id(id);
    open_time_ = time;
    open_ = {
        low_word(time.count()), high_word(time.count()), low_word(order), high_word(order), kind,
        low_word(open_hash_)};
  }
  pack_into(open_);
}

void EventStore::close_open_query() {
  if (!open_.empty()) {
    const std::uint64_t file = kinds[open_[kRankWords]].file;
    by_id_->add(by_group_and_time(open_hash_ + file, open_time_), open_);
    open_.clear();
  }
}

void EventStore::join_queries() {
  struct Part {
    SortKey rank;
    std::size_t begin;  // In `records`.
    std::size_t size;
  };
  std::vector<Part> parts;
  std::vector<Word> records;
  const auto join = [&] {
    std::ranges::sort(parts, {}, &Part::rank);
    record_.clear();
    for (const Part& part : parts) {
      const Words words = Words(records)
                              .subspan(part.begin, part.size)
                              .subspan(record_.empty() ? 0 : kQueryHeadWords);
      record_.insert(record_.end(), words.begin(), words.end());
    }
    by_time_.add(parts.front().rank, record_);
    parts.clear();
    records.clear();
  };

  std::int64_t current_id = 0;
  by_id_->drain([&](SortKey key, Words part) {
    const SortKey rank{static_cast<std::int64_t>(wide_at(part, 0)), wide_at(part, 2)};
    const Duration window = logs[kinds[part[kRankWords]].file].query_window;
    if (!parts.empty() &&
        (key.first != current_id || Duration(rank.first - parts.front().rank.first) > window)) {
      join();
    }
    current_id = key.first;
    parts.push_back({rank, records.size(), part.size() - kRankWords});
    records.insert(records.end(), part.begin() + kRankWords, part.end());
  });
  if (!parts.empty()) {
    join();
  }
  by_id_.reset();
}

void EventStore::each_write(const std::function<void(const WriteRecord&)>& visit) const {
  Spool::Reader reader(*writes_, 0, writes_->end(), 16 << 10);
  for (Words record = reader.next(); !record.empty(); record = reader.next()) {
    visit(WriteRecord::unpacked(record));
  }
}

void EventStore::take_writes(const std::function<void(const WriteRecord&)>& visit) {
  close_open_query();
  join_queries();
  each_write(visit);
  writes_.reset();
}

void EventStore::restore(const WriteRecord& write) {
  by_time_.add({write.time.count(), write.order}, write.packed());
}

void EventStore::drain(const std::function<void(Timestamp, Words)>& visit) {
  by_time_.drain([&](SortKey rank, Words record) { visit(Timestamp(rank.first), record); });
}

}  // namespace lakesim
