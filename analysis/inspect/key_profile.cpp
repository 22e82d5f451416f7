#include "analysis/inspect/key_profile.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "sim/key_traces/lru_stack.h"

namespace lakesim {
namespace {

// Measures the working sets of several window lengths at once. Each length must be a multiple of
// the one before, so that a key that is not new to a short window is not new to a longer one.
class WorkingSetMeter {
 public:
  explicit WorkingSetMeter(const std::vector<std::int64_t>& lengths) {
    for (const std::int64_t length : lengths) {
      windows_.push_back({.length = length});
    }
  }

  // `previous` is the position of the key's last look-up, or negative if this is its first.
  void add(std::int64_t position, std::int64_t previous, Bytes size) {
    advance_to(position);
    for (Window& window : windows_) {
      if (previous >= window.start) {
        break;
      }
      window.keys += 1;
      window.bytes += static_cast<double>(size.count);
    }
  }

  void advance_to(std::int64_t position) {
    for (Window& window : windows_) {
      if (position - window.start < window.length) {
        break;
      }
      window.start = position - position % window.length;
      window.keys_before = window.keys;
      window.bytes_before = window.bytes;
    }
  }

  std::vector<KeyProfile::WorkingSet> means() const {
    std::vector<KeyProfile::WorkingSet> sets;
    for (const Window& window : windows_) {
      if (const std::int64_t complete = window.start / window.length; complete > 0) {
        const auto count = static_cast<double>(complete);
        sets.push_back({window.length, window.keys_before / count, window.bytes_before / count});
      }
    }
    return sets;
  }

 private:
  struct Window {
    std::int64_t length;
    std::int64_t start = 0;  // Of the current window.

    // Summed over all windows so far, and over those before the current one.
    double keys = 0;
    double bytes = 0;
    double keys_before = 0;
    double bytes_before = 0;
  };

  std::vector<Window> windows_;
};

// From 10 to 10^10.
std::vector<std::int64_t> powers_of_ten() {
  std::vector<std::int64_t> powers{10};
  while (powers.size() < 10) {
    powers.push_back(10 * powers.back());
  }
  return powers;
}

std::vector<std::int64_t> reuse_distances() {
  std::vector<std::int64_t> distances{1, 3};
  for (const std::int64_t power : powers_of_ten()) {
    distances.insert(distances.end(), {power, 3 * power});
  }
  return distances;
}

class KeyProfiler {
 public:
  void add(const Requests& requests, std::size_t distinct_keys) {
    uses_.resize(distinct_keys);
    looked_up_.clear();
    for (std::size_t i = 0; i < requests.keys.size(); ++i) {
      switch (requests.operations.empty() ? KeyOperation::get : requests.operations[i]) {
        case KeyOperation::get:
          add_lookup(requests.keys[i], requests.times[i], requests.sizes[i]);
          break;
        case KeyOperation::set:
          ++profile_.sets;
          break;
        case KeyOperation::erase:
          ++profile_.deletes;
          break;
      }
    }
    // Only the stack's hits are wanted, and those depend on neither times nor sizes.
    no_times_.resize(looked_up_.size());
    no_sizes_.resize(looked_up_.size());
    stack_.grow_to(distinct_keys);
    stack_.serve({looked_up_, no_times_, no_sizes_}, usages_);
  }

  KeyProfile finish(const KeyTraceFacts& facts) {
    profile_.facts = facts;
    for (const KeyUse& use : uses_) {
      if (use.lookups > 0) {
        profile_.lookups_by_rank.push_back(use.lookups);
      }
    }
    std::ranges::sort(profile_.lookups_by_rank, std::greater());
    for (std::size_t i = 0; i < distances_.size(); ++i) {
      profile_.reuse.push_back({distances_[i], usages_[i].found[Found::hit]});
      if (distances_[i] >= std::ssize(profile_.lookups_by_rank)) {
        break;
      }
    }
    by_lookups_.advance_to(profile_.lookups);
    profile_.by_lookups = by_lookups_.means();
    if (facts.has_times) {
      by_time_.advance_to(facts.last_request.count());
      profile_.by_time = by_time_.means();
    }
    return std::move(profile_);
  }

 private:
  struct KeyUse {
    std::int64_t lookups = 0;
    std::int64_t last_position = -1;
    Time last_time{-1};
  };

  void add_lookup(KeyId key, Time time, Bytes size) {
    KeyUse& use = uses_[key];
    profile_.looked_up_bytes += static_cast<double>(size.count);
    profile_.distinct_bytes += use.lookups == 0 ? static_cast<double>(size.count) : 0;
    by_lookups_.add(profile_.lookups, use.last_position, size);
    by_time_.add(time.count(), use.last_time.count(), size);
    use = {use.lookups + 1, profile_.lookups++, time};
    looked_up_.push_back(key);
  }

  static constexpr std::int64_t kSecond = 1'000'000'000;

  KeyProfile profile_;
  std::vector<KeyUse> uses_;
  WorkingSetMeter by_lookups_{powers_of_ten()};
  WorkingSetMeter by_time_{{kSecond, 60 * kSecond, 3600 * kSecond, 86'400 * kSecond}};
  std::vector<std::int64_t> distances_ = reuse_distances();
  LruStack stack_{distances_};
  std::vector<Usage> usages_ = std::vector<Usage>(distances_.size());
  std::vector<KeyId> looked_up_;
  std::vector<Time> no_times_;
  std::vector<Bytes> no_sizes_;
};

}  // namespace

std::int64_t KeyProfile::one_hit_keys() const { return std::ranges::count(lookups_by_rank, 1); }

std::int64_t KeyProfile::lookups_of_top(std::size_t count) const {
  const auto top = std::span(lookups_by_rank).first(std::min(count, lookups_by_rank.size()));
  return std::accumulate(top.begin(), top.end(), std::int64_t{0});
}

std::vector<std::size_t> KeyProfile::sampled_ranks() const {
  std::vector<std::size_t> ranks;
  for (std::size_t rank = 1; rank <= lookups_by_rank.size(); rank += 1 + rank / 10) {
    ranks.push_back(rank);
  }
  return ranks;
}

KeyProfile profile_key_trace(KeyTrace& trace, const Progress& progress) {
  KeyProfiler profiler;
  for (KeyBatch batch; trace.read_into(batch); batch.count = 0) {
    profiler.add(batch.requests(), trace.facts().distinct_keys);
    progress.report("Reading", trace.progress());
  }
  return profiler.finish(trace.facts());
}

}  // namespace lakesim
