#include "experiment/running/key_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "experiment/caveats.h"
#include "experiment/statistics/pool.h"
#include "sim/key_traces/key_replay.h"
#include "workloads/key_traces/recorded_keys.h"

namespace lakesim {
namespace {

// An option that could change nothing is refused, so that no one believes it was simulated.
template <class T>
void require_only(const T& settings, std::initializer_list<std::string_view> usable) {
  const Setting defaults = write_setting(T{});
  const Setting written = write_setting(settings);
  for (const Setting& given : written.children) {
    const Setting* usual = defaults.find(given.name);
    if (std::ranges::count(usable, given.name) == 0 &&
        (usual == nullptr || !usual->same_as(given))) {
      throw InputError(settings.location,
                       quote(given.name) +
                           " does not apply to a key trace, which drives one cache "
                           "with no tables, writes or metastore behind it");
    }
  }
}

void require_only_key_settings(const Scenario& scenario) {
  require_only(scenario, {"seed", "warmup", "duration", "replications", "replay", "policies",
                          "baseline", "sweep", "expect"});
  require_only(scenario.replay.front(),
               {"file", "format", "columns", "time_zone", "time_format", "skip_malformed"});
  for (const Policy& policy : scenario.policies) {
    require_only(policy, {"enabled", "capacity", "eviction", "ttl", "ttl_jitter", "expire", "purge",
                          "refresh_after"});
  }
  for (const Expectation& expectation : scenario.expect) {
    if (expectation.tier) {
      expectation.tier->index_in({std::string(kKeysTier)}, "tier");
    }
    if (expectation.tables) {
      throw InputError(expectation.tables->location, "a key trace has no tables");
    }
    if (expectation.stream) {
      throw InputError(expectation.stream->location, "a key trace has no streams");
    }
  }
}

// The first setting of the run that needs the trace's times, or nothing.
std::string_view use_of_times(const KeyRun& run) {
  if (run.enabled && !run.freshness.never_ages()) {
    return run.freshness.ttl != kNever ? "a TTL" : "refresh_after";
  }
  if (run.warmup > Duration::zero()) {
    return "a warm-up by time";
  }
  return run.duration ? "a duration" : "";
}

bool needs_sizes(const KeyRun& run) {
  return run.enabled && run.capacity.unit == Capacity::Unit::bytes;
}

void require_columns(const KeyRun& run, const KeyTraceFacts& facts) {
  const SourceLocation location{facts.account.file};
  if (const std::string_view use = use_of_times(run); !use.empty() && !facts.has_times) {
    throw InputError(
        location,
        fmt::format("has no times, so {} has no meaning; use a CSV trace with "
                    "the columns time and key, or name its times with --columns time=NAME",
                    use));
  }
  if (needs_sizes(run) && !facts.has_sizes) {
    throw InputError(location, fmt::format("has no sizes, so a capacity of {} has no meaning; give "
                                           "one in entries, such as 5000 or 10%",
                                           spell(run.capacity)));
  }
}

// A run whose capacity or warm-up may be a share, which is known only once the trace has been read.
struct PlannedKeyRun : KeyRun {
  Share warmup_share;

  bool needs_totals() const {
    return capacity.unit == Capacity::Unit::share_of_keys || warmup_share.fraction > 0;
  }

  KeyRun resolved(const KeyTraceFacts& facts) const {
    // Rounds down. The tiny addition keeps 29% of 100 from being 28.
    const auto part_of = [](Share share, double whole) {
      return static_cast<std::int64_t>(share.fraction * whole * (1 + 1e-14));
    };
    KeyRun run = *this;
    if (capacity.unit == Capacity::Unit::share_of_keys) {
      run.capacity = {Capacity::Unit::entries,
                      std::max<std::int64_t>(part_of(capacity.share, facts.distinct_keys), 1)};
    }
    run.warmup_requests += part_of(warmup_share, facts.requests);
    return run;
  }
};

std::vector<PlannedKeyRun> key_runs_of(const Scenario& scenario, const Registries& registries) {
  std::vector<PlannedKeyRun> runs;
  for (const Policy& policy : scenario.policies) {
    const TierSettings& cache = policy.shared;
    for (int replication = 0; replication < *scenario.replications; ++replication) {
      runs.push_back({{&eviction_named(cache.eviction, registries.evictions), cache.capacity,
                       cache.rule.freshness, cache.rule.enabled, scenario.key_of(replication),
                       scenario.warmup.time, scenario.duration, scenario.warmup.requests},
                      scenario.warmup.share_of_requests});
    }
  }
  return runs;
}

void describe_key_trace(Results& results, const KeyTraceFacts& facts,
                        std::span<const KeyRun> runs) {
  results.accounts.push_back(facts.account);
  say_once(
      results.notes,
      fmt::format("The trace has {} for {}{}. Intervals come from {} blocks of it, and show how "
                  "the figures vary along it.",
                  counted(facts.requests, "request"),
                  counted(static_cast<std::int64_t>(facts.distinct_keys), "distinct key"),
                  facts.has_times ? ", over " + rounded(facts.last_request) : "",
                  Period::kBins / Period::kBinsPerBlock));
  for (const std::string& caveat : facts.caveats) {
    say_once(results.warnings, caveat);
  }
  if (std::cmp_equal(facts.distinct_keys, facts.requests)) {
    say_once(results.warnings,
             "No key of the trace is asked for twice, so nothing can hit. Check "
             "that its keys are not row numbers or whole lines of a log.");
  }
  if (facts.late_requests > 0) {
    say_once(results.warnings,
             fmt::format("The times of {} go back. They were replayed in the order of the file.",
                         counted(facts.late_requests, "row")));
  }
  if (facts.has_times && facts.last_request == Time::zero()) {
    say_once(results.warnings,
             "Every request of the trace has the same time, so no entry ages, and "
             "there are no means over time.");
  }
  for (const KeyRun& run : runs) {
    if (facts.has_times && run.duration &&
        run.warmup + *run.duration / 100 * 99 > facts.last_request) {
      say_once(results.warnings,
               fmt::format("The trace ends after {}, before the run does. The means of entries and "
                           "memory include the idle time.",
                           rounded(facts.last_request)));
    }
    if (run.eviction->needs_future && (run.capacity.unit == Capacity::Unit::bytes ||
                                       !run.freshness.never_ages() || facts.has_ttls)) {
      say_once(results.notes, run.eviction->name +
                                  " is a bound only for a capacity in entries with no TTL; "
                                  "otherwise another policy may beat it.");
    }
  }
}

// Every cache takes memory for every distinct key, so a large sweep goes a few caches at a time.
std::vector<RunResult> replay_in_passes(RecordedKeyTrace& trace, std::span<const KeyRun> runs,
                                        int threads, const Progress& progress) {
  constexpr std::size_t kKeysOfAllCaches = 30'000'000;  // About 1 GB.
  constexpr std::size_t kFewestRuns = 10;  // The capacities of an LRU curve can then share a stack.
  const std::size_t at_once = std::max(kKeysOfAllCaches / trace.facts().distinct_keys, kFewestRuns);
  std::vector<RunResult> results;
  while (results.size() < runs.size()) {
    const std::span<const KeyRun> rest = runs.subspan(results.size());
    trace.rewind();
    std::ranges::move(
        replay_keys(trace, rest.first(std::min(at_once, rest.size())), threads, progress),
        std::back_inserter(results));
  }
  return results;
}

std::vector<RunResult> replay_key_log(OpenLog& log, std::span<const PlannedKeyRun> planned,
                                      int threads, const Progress& progress, Results& results) {
  const auto any_run = [&](auto test) { return std::ranges::any_of(planned, test); };
  std::unique_ptr<KeyTrace> trace = open_key_trace(
      log, {.times = any_run([](const KeyRun& run) { return !use_of_times(run).empty(); }),
            .sizes = any_run(needs_sizes)});
  for (const KeyRun& run : planned) {
    require_columns(run, trace->facts());
  }
  const bool needs_future = any_run([](const KeyRun& run) { return run.eviction->needs_future; });
  std::unique_ptr<RecordedKeyTrace> recorded;
  if (needs_future || any_run(&PlannedKeyRun::needs_totals)) {
    recorded = record_key_trace(*trace, needs_future, progress);
    trace.reset();
  }
  const KeyTraceFacts& facts = recorded ? recorded->facts() : trace->facts();
  std::vector<KeyRun> runs;
  for (const PlannedKeyRun& run : planned) {
    runs.push_back(run.resolved(facts));
  }
  std::vector<RunResult> replayed = recorded ? replay_in_passes(*recorded, runs, threads, progress)
                                             : replay_keys(*trace, runs, threads, progress);
  for (const KeyRun& run : runs) {
    if (const std::string_view use = use_of_times(run); !use.empty() && facts.late_requests > 0) {
      throw InputError(SourceLocation{facts.account.file},
                       fmt::format("the times of {} go back, so {} has no meaning; sort the trace",
                                   counted(facts.late_requests, "request"), use));
    }
  }
  describe_key_trace(results, facts, runs);
  return replayed;
}

}  // namespace

bool replays_keys(std::span<const LogFile> logs, Inputs& inputs) {
  std::vector<OpenLog>& opened = inputs.opened(logs);
  for (OpenLog& log : opened) {
    log.reopen();
    if (is_key_trace(log, inputs.registries().log_formats)) {
      if (logs.size() > 1) {
        throw InputError(SourceLocation{log.input.location().file},
                         "is a key trace, which is replayed alone; join its parts with cat");
      }
      return true;
    }
    if (&log != &opened.front()) {
      log.close();
    }
  }
  return false;
}

std::vector<Cell> run_key_traces(const Sweep& sweep, Inputs& inputs, int threads,
                                 Results& results) {
  std::vector<std::vector<std::size_t>> points_by_trace;  // In the order of the sweep.
  std::map<std::string, std::size_t> trace_numbers;
  for (std::size_t point = 0; point < sweep.points.size(); ++point) {
    const Scenario& scenario = sweep.points[point].scenario;
    if (!replays_keys(scenario.replay, inputs)) {
      throw InputError(scenario.location, "a sweep cannot mix key traces with other workloads");
    }
    require_only_key_settings(scenario);
    const auto known = trace_numbers.try_emplace(reading_of(scenario.replay), trace_numbers.size());
    points_by_trace.resize(trace_numbers.size());
    points_by_trace[known.first->second].push_back(point);
  }

  const std::size_t policies = results.policies.size();
  std::vector<Cell> cells(sweep.points.size() * policies);
  for (const std::vector<std::size_t>& points : points_by_trace) {
    std::vector<PlannedKeyRun> runs;
    for (const std::size_t point : points) {
      std::ranges::move(key_runs_of(sweep.points[point].scenario, inputs.registries()),
                        std::back_inserter(runs));
    }
    std::vector<OpenLog> logs =
        std::exchange(inputs.opened(sweep.points[points.front()].scenario.replay), {});
    const std::vector<RunResult> replayed =
        replay_key_log(logs.front(), runs, threads, inputs.progress(), results);
    auto next = replayed.begin();
    for (const std::size_t point : points) {
      for (std::size_t policy = 0; policy < policies; ++policy) {
        ReplicationPool pool;
        while (pool.size() < *sweep.points[point].scenario.replications) {
          pool.add(*next++);
        }
        cells[point * policies + policy] = pool.estimate(false);
      }
    }
  }
  return cells;
}

}  // namespace lakesim
