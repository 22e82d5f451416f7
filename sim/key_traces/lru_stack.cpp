#include "sim/key_traces/lru_stack.h"

#include <algorithm>
#include <utility>

namespace lakesim {
namespace {

constexpr std::size_t kShortestHistory = std::size_t{1} << 15;

// A short history is given more room than its share, so that it is compacted less often.
constexpr std::size_t kAffordableRoom = std::size_t{1} << 18;

// Few enough entries are at risk at once that hits on them are rare beside the misses.
constexpr std::int64_t kEntriesForEachAtRisk = 16;
constexpr std::int64_t kMostAtRisk = 256;

}  // namespace

LruStack::LruStack(std::span<const std::int64_t> capacities) : history_(kShortestHistory) {
  for (const std::int64_t capacity : capacities) {
    levels_.push_back({.capacity = capacity});
    levels_.back().at_risk.resize(std::min(1 + capacity / kEntriesForEachAtRisk, kMostAtRisk));
  }
}

void LruStack::grow_to(std::size_t count) { last_use_.resize(std::max(last_use_.size(), count)); }

void LruStack::serve(const Requests& requests, std::span<Usage> usages) {
  for (std::size_t first = 0; first < requests.keys.size(); first += kRequestsAtOnce) {
    const Requests some =
        requests.part(first, std::min(kRequestsAtOnce, requests.keys.size() - first));
    record(some);
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      serve_level(levels_[i], some, usages[i]);
    }
  }
}

void LruStack::record(const Requests& requests) {
  const std::span<const KeyId> keys = requests.keys;
  if (end_ + keys.size() > history_.size()) {
    compact_history();
  }
  const Position start = std::exchange(end_, end_ + keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    previous_use_[i] = std::exchange(last_use_[keys[i]], start + i);
  }
  // A key that no cache holds starts afresh, from the spare place at position 0.
  const Position oldest_held = levels_.back().oldest;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    history_.front().usual_size = requests.sizes[i];
    const auto is_held = static_cast<Position>(previous_use_[i] >= oldest_held);
    Use& previous = history_[std::size_t{is_held} * previous_use_[i]];
    previous.next = start + i;
    history_[start + i] = {previous.usual_size, keys[i]};
  }
}

// Keeps only the last use of each key that is held, and leaves room for enough requests to pay for
// the time that this takes.
void LruStack::compact_history() {
  Position kept_until = kFirstUse;
  for (Position position = levels_.back().oldest; position < end_; ++position) {
    history_[kept_until] = history_[position];
    kept_until += history_[position].next == kNotUsedAgain ? 1 : 0;
  }
  end_ = kept_until;
  for (Position& last_use : last_use_) {
    last_use = std::min(last_use, kForgotten);
  }
  for (Position position = kFirstUse; position < end_; ++position) {
    last_use_[history_[position].key] = position;
  }
  for (Level& level : levels_) {
    level.oldest = level.safe_from = end_ - static_cast<Position>(level.held);
    level.still_at_risk = 0;
  }
  const std::size_t room =
      kShortestHistory + end_ + std::min(std::size_t{end_}, kAffordableRoom) + last_use_.size() / 8;
  if (end_ + room > history_.size()) {
    // In these steps, only what is kept is copied, and the vector does not double.
    const std::size_t length = std::min<std::size_t>(end_ + room + room / 4, kNotUsedAgain);
    history_.resize(end_);
    history_.reserve(length);
    history_.resize(length);
  }
}

// `now` is the position of the next request.
inline void LruStack::list_entries_at_risk(Level& level, Position now) {
  Position position = level.oldest = level.safe_from;
  for (std::size_t count = 0; count < level.at_risk.size(); ++position) {
    level.at_risk[count] = position;
    count += history_[position].next >= now ? 1 : 0;
  }
  level.safe_from = position;
  level.next_victim = 0;
  level.still_at_risk = level.at_risk.size();
}

// Returns the size of the entry that it evicts.
inline Bytes LruStack::evict(Level& level, Position now) {
  Position victim = level.at_risk[level.next_victim++];
  while (history_[victim].next < now) {
    victim = level.at_risk[level.next_victim++];
  }
  level.oldest = victim + 1;
  if (!level.resized.empty()) {
    if (const auto resized = level.resized.extract(history_[victim].key)) {
      return resized.mapped();
    }
  }
  return history_[victim].usual_size;
}

void LruStack::serve_level(Level& level, const Requests& requests, Usage& usage) {
  const std::size_t count = requests.keys.size();
  const Position start = end_ - count;
  std::int64_t misses = 0;
  std::int64_t cold = 0;
  std::uint64_t missed_bytes = 0;
  std::array<std::uint32_t, kRequestsAtOnce> concerning;
  for (std::size_t next = 0; next < count;) {
    const bool is_full = level.held == level.capacity;
    if (is_full && level.still_at_risk == 0) {
      list_entries_at_risk(level, start + next);
    }
    const std::size_t most = is_full ? level.still_at_risk : level.capacity - level.held;
    std::size_t found = 0;
    for (; next < count && found < most; ++next) {
      concerning[found] = next;
      found += previous_use_[next] < level.safe_from ? 1 : 0;
    }
    level.still_at_risk -= is_full ? found : 0;
    level.held += is_full ? 0 : static_cast<std::int64_t>(found);

    for (const std::size_t i : std::span(concerning).first(found)) {
      if (previous_use_[i] >= level.oldest) {
        continue;
      }
      const Bytes size = requests.sizes[i];
      ++misses;
      missed_bytes += size.count;
      const Bytes freed = is_full ? evict(level, start + i) : Bytes{};
      usage.change(is_full ? 0 : 1, size.count - freed.count, requests.times[i]);
      cold += previous_use_[i] == kNeverUsed ? 1 : 0;
      if (size != history_[start + i].usual_size) {
        level.resized[requests.keys[i]] = size;
      }
    }
  }
  usage.found[Found::hit] += std::ssize(requests.keys) - misses;
  usage.found[Found::cold] += cold;
  usage.found[Found::evicted] += misses - cold;
  usage.missed_bytes += static_cast<double>(missed_bytes);
}

}  // namespace lakesim
