#include "sim/key_traces/key_replay.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "sim/key_traces/lru_stack.h"
#include "sim/key_traces/usage_history.h"

namespace lakesim {
namespace {

double bytes_looked_up(const Requests& requests) {
  constexpr std::size_t kSummable = 4096;  // So many sizes cannot overflow an integer.
  double total = 0;
  for (std::size_t first = 0; first < requests.sizes.size(); first += kSummable) {
    const std::size_t end = std::min(first + kSummable, requests.sizes.size());
    const std::span<const Bytes> sizes = requests.sizes.subspan(first, end - first);
    std::int64_t sum = std::transform_reduce(sizes.begin(), sizes.end(), std::int64_t{0},
                                             std::plus(), [](Bytes size) { return size.count; });
    for (std::size_t i = first; i < std::min(end, requests.operations.size()); ++i) {
      sum -= requests.operations[i] != KeyOperation::get ? requests.sizes[i].count : 0;
    }
    total += static_cast<double>(sum);
  }
  return total;
}

// What one thread works on: a cache, or a stack of LRU caches that share a measured period.
class KeyReplayer {
 public:
  explicit KeyReplayer(const KeyRun& run) : KeyReplayer(run, 1) {
    cache_ =
        run.eviction->make_cache(run.enabled ? run.capacity : Capacity{Capacity::Unit::entries});
  }

  KeyReplayer(const KeyRun& run, std::span<const std::int64_t> capacities)
      : KeyReplayer(run, capacities.size()) {
    stack_.emplace(capacities);
  }

  void replay(Requests requests, std::size_t distinct_keys, bool has_sizes) {
    stack_ ? stack_->grow_to(distinct_keys) : cache_->grow_to(distinct_keys);
    counts_bytes_ = has_sizes;
    if (!start_) {
      requests = warm_up(requests);
    }
    if (start_ && run_->duration) {
      requests = requests.part(0, count_before(requests, *start_ + *run_->duration));
    }
    if (!requests.keys.empty()) {
      advance(requests, requests.times.back());
    }
  }

  // When the measured period starts. Nothing while a warm-up by requests is still under way.
  std::optional<Time> start() const { return start_; }

  void finish(const Period& period) { advance({}, period.end()); }

  // Requires `finish`.
  RunResult result(std::size_t index, const Period& period, const Knowledge& knows) const {
    const Usage& usage = usages_[index];
    std::vector<Tally> bins = histories_[index].bins(marks_, period, usage);
    RunResult result{.knows = knows, .period = period};
    for (Tally& bin : bins) {
      if (!run_->enabled) {
        bin[Count::bypassed] = std::exchange(bin[Count::misses_cold], 0) +
                               std::exchange(bin[Count::misses_evicted], 0);
      }
      result.timeline.push_back({bin});
    }
    result.total = {.blocks = blocks_of(bins),
                    .peak_bytes = static_cast<double>(usage.peak_bytes),
                    .peak_entries = static_cast<double>(usage.peak_entries)};
    result.tiers.push_back(result.total);
    result.tiers.back().name = kKeysTier;
    return result;
  }

 private:
  KeyReplayer(const KeyRun& run, std::size_t caches)
      : run_(&run),
        jitter_(run.jitter),
        warmup_requests_left_(run.warmup_requests),
        start_(run.warmup_requests > 0 ? std::nullopt : std::optional(run.warmup)),
        marks_(run.warmup, run.duration),
        usages_(caches),
        histories_(caches) {}

  static std::size_t count_before(const Requests& requests, Time time) {
    return std::ranges::lower_bound(requests.times, time) - requests.times.begin();
  }

  // Serves the requests that belong to the warm-up, and returns the rest.
  Requests warm_up(const Requests& requests) {
    const std::size_t count = std::min<std::size_t>(warmup_requests_left_, requests.keys.size());
    if (count > 0) {
      serve(requests.part(0, count), requests.times[count - 1]);
      warmup_requests_left_ -= static_cast<std::int64_t>(count);
    }
    if (count < requests.keys.size()) {
      start_ = requests.times[count];
      marks_ = Marks(*start_, run_->duration);
    }
    return requests.part(count, requests.keys.size() - count);
  }

  // Serves the requests and moves the clock to `until`, noting the totals at each mark on the way.
  void advance(Requests requests, Time until) {
    std::size_t mark = marks_noted_;
    if (const int doublings = marks_.widen_for(until); doublings > 0 && mark > 0) {
      mark = ((mark - 1) >> doublings) + 1;
      for (UsageHistory& history : histories_) {
        history.thin(doublings);
      }
    }
    for (marks_noted_ = marks_.count_until(until); mark < marks_noted_; ++mark) {
      const Time at = marks_.at(mark);
      const std::size_t count = count_before(requests, at);
      serve(requests.part(0, count), at);
      requests = requests.part(count, requests.keys.size() - count);
      for (std::size_t i = 0; i < usages_.size(); ++i) {
        histories_[i].note(usages_[i], at);
      }
    }
    serve(requests, until);
  }

  void serve(const Requests& requests, Time until) {
    stack_ ? stack_->serve(requests, usages_)
           : cache_->serve(requests, until, run_->freshness, jitter_, usages_.front());
    const double bytes = counts_bytes_ ? bytes_looked_up(requests) : 0;
    for (Usage& usage : usages_) {
      usage.looked_up_bytes += bytes;
    }
  }

  const KeyRun* run_;
  std::unique_ptr<Cache> cache_;
  std::optional<LruStack> stack_;
  Random jitter_;
  bool counts_bytes_ = false;
  std::int64_t warmup_requests_left_;
  std::optional<Time> start_;
  Marks marks_;
  std::size_t marks_noted_ = 0;
  std::vector<Usage> usages_;
  std::vector<UsageHistory> histories_;
};

bool can_stack(const KeyRun& run) {
  return run.enabled && run.eviction->is_exact_lru &&
         run.capacity.unit == Capacity::Unit::entries && run.capacity.amount > 0 &&
         run.freshness.never_ages();
}

// The replayers for some runs, and where each run's result will be.
struct KeyReplayPlan {
  struct ResultLocation {
    std::size_t replayer;
    std::size_t index;  // Among the capacities of a stack.
  };

  // A stack of LRU caches cannot follow sets, deletes or TTLs.
  KeyReplayPlan(std::span<const KeyRun> runs, bool has_operations) : locations(runs.size()) {
    using RunsByCapacity = std::map<std::int64_t, std::vector<std::size_t>>;
    using MeasuredPart = std::tuple<Duration, std::int64_t, std::optional<Duration>>;
    std::map<MeasuredPart, RunsByCapacity> stacks;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (!has_operations && can_stack(runs[i])) {
        stacks[{runs[i].warmup, runs[i].warmup_requests, runs[i].duration}][runs[i].capacity.amount]
            .push_back(i);
      } else {
        locations[i] = {replayers.size(), 0};
        replayers.emplace_back(runs[i]);
      }
    }
    for (const auto& [period, stack] : stacks) {
      std::vector<std::int64_t> capacities;
      for (const auto& [capacity, members] : stack) {
        for (const std::size_t member : members) {
          locations[member] = {replayers.size(), capacities.size()};
        }
        capacities.push_back(capacity);
      }
      replayers.emplace_back(runs[stack.begin()->second.front()], capacities);
    }
  }

  std::vector<KeyReplayer> replayers;
  std::vector<ResultLocation> locations;
};

void stream_keys(KeyTrace& trace, std::span<KeyReplayer> replayers, int jobs,
                 const Progress& progress) {
  // A single cache is fastest on small batches, which are still in the processor's cache. With
  // several caches or threads, large batches mean less switching between them.
  const std::size_t batch_size = replayers.size() == 1 && jobs == 1 ? 1 : std::size_t{1} << 18;
  const auto fill = [&](KeyBatch& batch) {
    for (batch.count = 0; batch.count < batch_size && trace.read_into(batch);) {
    }
  };
  KeyBatch current;
  KeyBatch next;
  for (fill(current); current.count > 0;) {
    const std::size_t distinct_keys = trace.facts().distinct_keys;
    const bool has_sizes = trace.facts().has_sizes;
    const Requests requests = current.requests();
    const std::size_t readers = jobs > 1 ? 1 : 0;
    parallel_for(readers + replayers.size(), jobs, [&](std::size_t job) {
      job < readers ? fill(next)
                    : replayers[job - readers].replay(requests, distinct_keys, has_sizes);
    });
    readers > 0 ? std::swap(current, next) : fill(current);
    progress.report("Replaying", trace.progress());
  }
}

}  // namespace

std::vector<RunResult> replay_keys(KeyTrace& trace, std::span<const KeyRun> runs, int jobs,
                                   const Progress& progress) {
  KeyReplayPlan plan(runs, trace.facts().has_operations);
  stream_keys(trace, plan.replayers, jobs, progress);
  const KeyTraceFacts& facts = trace.facts();
  const Time last = facts.last_request;
  const Knowledge knows{.lake = false,
                        .times = facts.has_times,
                        .sizes = facts.has_sizes,
                        .writes = false,
                        .backwards = false,
                        .workers = false};
  // On a clock that counts requests, the last one lasts as long as any other.
  const Time end = facts.has_times ? last : last + std::chrono::seconds(1);
  std::vector<RunResult> results;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const KeyRun& run = runs[i];
    KeyReplayer& replayer = plan.replayers[plan.locations[i].replayer];
    if (!replayer.start()) {
      throw InputError(SourceLocation{facts.account.file},
                       "ends after " + counted(facts.requests, "request") +
                           ", within the warm-up of " + with_commas(run.warmup_requests));
    }
    if (run.warmup > last) {
      throw InputError(
          SourceLocation{facts.account.file},
          "ends after " + spell(last) + ", within the warm-up of " + spell(run.warmup));
    }
    const Time start = *replayer.start();
    const Period period{start, run.duration.value_or(end - start),
                        !run.duration && facts.has_times};
    replayer.finish(period);
    results.push_back(replayer.result(plan.locations[i].index, period, knows));
  }
  return results;
}

}  // namespace lakesim
