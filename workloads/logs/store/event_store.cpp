#include "workloads/logs/store/event_store.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace lakesim {
namespace {

constexpr std::uint64_t kAfterWrites = std::uint64_t{1} << 63;
constexpr std::size_t kRankWords = 4;

// A part of a query starts with its time and its order.
SortKey rank_of(Words part) {
  return {static_cast<std::int64_t>(wide_at(part, 0)), wide_at(part, 2)};
}

template <class Visit>
void each_record(const Spool& spool, Visit visit) {
  Spool::Reader reader(spool, 0, spool.end(), 16 << 10);
  for (Words record = reader.next(); !record.empty(); record = reader.next()) {
    visit(record);
  }
}

}  // namespace

std::uint64_t hash_of_id(std::string_view id) {
  return id.empty() ? 0 : std::hash<std::string_view>()(id) | 1;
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
    const std::uint64_t id = open_hash_ + kinds[open_[kRankWords]].file;
    parts_->append(std::array{low_word(id), high_word(id)}, open_);
    ++part_count_;
    open_.clear();
  }
}

// Most queries have a single part, and need no sorting by id. A bitmap of bounded size tells them
// apart: a part is alone if no other part's id falls on the same bit.
void EventStore::sort_parts_by_id(Sorter& by_id) {
  constexpr std::uint64_t kBitsForEachPart = 16;
  constexpr std::uint64_t kMostBits = std::uint64_t{1} << 25;
  const std::uint64_t bits = std::min(std::bit_ceil(part_count_ * kBitsForEachPart), kMostBits);
  const auto bit_of = [bits](Words record) { return wide_at(record, 0) >> 8 & (bits - 1); };
  std::vector<bool> is_taken(bits);
  std::vector<bool> is_shared(bits);
  each_record(*parts_, [&](Words record) {
    const std::uint64_t bit = bit_of(record);
    (is_taken[bit] ? is_shared : is_taken)[bit] = true;
  });
  each_record(*parts_, [&](Words record) {
    const Words part = record.subspan(2);
    if (const SortKey rank = rank_of(part); is_shared[bit_of(record)]) {
      by_id.add(by_group_and_time(wide_at(record, 0), Timestamp(rank.first)), part);
    } else {
      by_time_.add(rank, part.subspan(kRankWords));
    }
  });
  parts_.reset();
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

  Sorter by_id;
  sort_parts_by_id(by_id);
  std::int64_t current_id = 0;
  by_id.drain([&](SortKey key, Words part) {
    const SortKey rank = rank_of(part);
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
}

void EventStore::each_write(const std::function<void(const WriteRecord&)>& visit) const {
  each_record(*writes_, [&](Words record) { visit(WriteRecord::unpacked(record)); });
}

void EventStore::take_writes(const std::function<void(const WriteRecord&)>& visit) {
  close_open_query();
  join_queries();
  each_write(visit);
  writes_.reset();
}

void EventStore::restore(const WriteRecord& write) {
  by_time_.add({write.time.count(), write.order}, write.packed().body());
}

void EventStore::drain(const std::function<void(Timestamp, Words)>& visit) {
  by_time_.drain([&](SortKey rank, Words record) { visit(Timestamp(rank.first), record); });
}

}  // namespace lakesim
