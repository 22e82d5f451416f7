#include "workloads/logs/store/event_store.h"

#include <absl/hash/hash.h>

#include <algorithm>
#include <utility>

namespace lakesim {
namespace {

constexpr std::uint64_t kAfterWrites = std::uint64_t{1} << 63;
constexpr std::size_t kRankWords = 4;

}  // namespace

void EventStore::add_write(Timestamp time, Word kind, TargetId target, std::optional<Bytes> size) {
  names.mark_used(target);
  record_ = {kind, target};
  if (size) {
    record_.insert(record_.end(), {low_word(size->count), high_word(size->count)});
  }
  by_time_.add({time.count(), added_++}, record_);
}

void EventStore::add_query(Timestamp time, Word kind, Words targets, std::string_view id) {
  for (const TargetId target : targets) {
    names.mark_used(target);
  }
  const SortKey rank{time.count(), kAfterWrites | added_++};
  if (id.empty()) {
    record_.assign(1, kind);
    record_.insert(record_.end(), targets.begin(), targets.end());
    by_time_.add(rank, record_);
    return;
  }
  // A row of another time is a part of its own, so that tables keep the order of their times.
  if (open_.empty() || id != open_id_ || kind != open_[kRankWords] ||
      rank.first != open_rank_.first) {
    close_open_query();
    open_id_ = id;
    open_rank_ = rank;
    open_.assign(kRankWords + 1, kind);
  }
  open_.insert(open_.end(), targets.begin(), targets.end());
}

void EventStore::close_open_query() {
  if (open_.empty()) {
    return;
  }
  open_[0] = low_word(open_rank_.first);
  open_[1] = high_word(open_rank_.first);
  open_[2] = low_word(open_rank_.second);
  open_[3] = high_word(open_rank_.second);
  const std::pair<std::size_t, std::string_view> id(kinds[open_[kRankWords]].file, open_id_);
  by_id_->add({static_cast<std::int64_t>(absl::Hash<decltype(id)>()(id)),
               std::hash<std::string_view>()(open_id_) + id.first},
              open_);
  open_.clear();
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
    record_.assign(1, records[parts.front().begin]);
    for (const Part& part : parts) {
      const Words targets = Words(records).subspan(part.begin + 1, part.size - 1);
      record_.insert(record_.end(), targets.begin(), targets.end());
    }
    by_time_.add(parts.front().rank, record_);
    parts.clear();
    records.clear();
  };

  SortKey current;
  by_id_->drain([&](SortKey id, Words part) {
    if (!parts.empty() && id != current) {
      join();
    }
    current = id;
    parts.push_back({{static_cast<std::int64_t>(wide_at(part, 0)), wide_at(part, 2)},
                     records.size(),
                     part.size() - kRankWords});
    records.insert(records.end(), part.begin() + kRankWords, part.end());
  });
  if (!parts.empty()) {
    join();
  }
  by_id_.reset();
}

void EventStore::drain(const std::function<void(Timestamp, Words)>& visit) {
  close_open_query();
  join_queries();
  by_time_.drain([&](SortKey rank, Words record) { visit(Timestamp(rank.first), record); });
}

}  // namespace lakesim
