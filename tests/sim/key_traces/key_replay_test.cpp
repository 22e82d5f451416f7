#include "sim/key_traces/key_replay.h"

#include <fmt/format.h>

#include <map>

#include "io/csv.h"
#include "tests/support/testing.h"
#include "workloads/key_traces/recorded_keys.h"
#include "workloads/open_log.h"

namespace lakesim {
namespace {

using namespace std::chrono_literals;

KeyRun key_run(std::string_view eviction, std::string_view capacity, Freshness freshness = {}) {
  static const std::vector<EvictionPolicy> kEvictions = built_in_evictions();
  return {&*std::ranges::find(kEvictions, eviction, &EvictionPolicy::name),
          parse<Capacity>(capacity), freshness};
}

std::vector<RunResult> replay_key_file(const std::filesystem::path& file,
                                       const std::vector<KeyRun>& runs, int jobs = 1) {
  OpenLog log({.file = file});
  auto trace = open_key_trace(log);
  if (std::ranges::any_of(runs, [](const KeyRun& run) { return run.eviction->needs_future; })) {
    trace = record_key_trace(*trace, true, {});
  }
  return replay_keys(*trace, runs, jobs);
}

RunResult replay_key_text(std::string_view content, const KeyRun& run) {
  return replay_key_file(Scratch().write("t.csv", content), {run}).front();
}

// Times rise unevenly, and one request in ten gives its key another size.
std::string random_key_csv(int requests, int keys) {
  Random random({3});
  std::string content = "time,key,size\n";
  for (std::uint64_t i = 0, time = 0; std::cmp_less(i, requests); ++i, time += random.below(3)) {
    const std::uint64_t key = random.below(1 + random.below(keys));
    content += fmt::format("{},{},{}\n", time, key, random.chance(0.1) ? random.below(99) : key);
  }
  return content;
}

bool same_key_results(const RunResult& one, const RunResult& other) {
  return one.total.peak_bytes == other.total.peak_bytes &&
         one.total.peak_entries == other.total.peak_entries &&
         std::ranges::equal(one.timeline, other.timeline, {}, &TimelineBin::tally,
                            &TimelineBin::tally);
}

constexpr std::string_view kSmallKeyTrace =
    "time,key,size\n0,a,10\n2,b,30\n4,a,10\n6,a,10\n20,b,30\n";

TEST_CASE("a key replay counts misses by reason, and memory up to each true expiry") {
  const RunResult result = replay_key_text(kSmallKeyTrace, key_run("lru", "5", {.ttl = 5s}));
  const Tally total = result.tiers.at(0).total();
  CHECK(result.tiers[0].name == "keys");
  CHECK(total[Count::hits] == 1);
  CHECK(total[Count::misses_cold] == 2);
  CHECK(total[Count::misses_expired] == 2);
  CHECK(total[Count::seconds] == Approx(20));
  CHECK(total[Count::entry_seconds] == Approx(15));
  CHECK(total[Count::byte_seconds] == Approx(250));
  CHECK(result.total.peak_bytes == 40);
  CHECK(result.timeline.size() == 100);
  CHECK(result.total.blocks.size() == 20);
  CHECK((result.knows.times && result.knows.sizes && !result.knows.lake));
}

TEST_CASE("each freshness key changes a key replay") {
  const auto total = [](Freshness freshness) {
    return replay_key_text(kSmallKeyTrace, key_run("lru", "5", freshness)).total.total();
  };
  CHECK(total({.ttl = 5s, .expire = Expire::after_access})[Count::hits] == 2);
  CHECK(total({.ttl = 5s, .refresh_after = 3s})[Count::hits] == 2);
  CHECK(total({.ttl = 5s, .purge = Purge::lazy})[Count::entry_seconds] == Approx(38));
  CHECK(total({.ttl = 5s, .ttl_jitter = {0.5}})[Count::entry_seconds] < 14.9);
}

TEST_CASE("only requests after the warm-up and before the end are measured") {
  KeyRun run = key_run("lru", "35B");
  run.warmup = 4s;
  run.duration = 16s;
  const RunResult result = replay_key_text(kSmallKeyTrace, run);
  CHECK(result.total.total().lookups() == 2);
  CHECK(result.total.total()[Count::misses_evicted] == 1);
  CHECK(result.total.total()[Count::byte_seconds] == Approx(160));
  CHECK(result.timeline[12].tally[Count::hits] == 1);
  run.warmup = 21s;
  CHECK_THAT(error_of([&] { replay_key_text(kSmallKeyTrace, run); }), has("within the warm-up"));
}

TEST_CASE("a disabled cache is bypassed") {
  KeyRun run = key_run("lru", "5");
  run.enabled = false;
  const RunResult result = replay_key_text(kSmallKeyTrace, run);
  CHECK(result.total.total()[Count::bypassed] == 5);
  CHECK(result.total.total().lookups() == 5);
  CHECK(result.total.peak_entries == 0);
}

TEST_CASE("the timeline of a trace of unknown length has nearly equal bins") {
  std::string content;
  for (int i = 0; i < 50'000; ++i) {
    content += i < 25'000 ? fmt::format("{}\n", i) : "0\n";
  }
  const RunResult result = replay_key_text(content, key_run("lru", "unlimited"));
  CHECK(result.period.length == 50'000s);
  CHECK(result.total.total().lookups() == 50'000);
  for (const TimelineBin& bin : result.timeline) {
    CHECK(bin.tally.lookups() == Approx(500).epsilon(0.05));
  }
  CHECK(result.timeline[48].tally[Count::hits] == 0);
  CHECK(result.timeline[51].tally[Count::misses_cold] == 0);
}

TEST_CASE("one stack of LRU capacities gives exactly what the caches give one by one") {
  const Scratch scratch;
  const auto file = scratch.write("t.csv", random_key_csv(12'000, 200));
  std::vector<KeyRun> runs;
  for (const char* capacity : {"50", "1", "2", "3", "50", "51", "120", "500", "900", "0"}) {
    runs.push_back(key_run("lru", capacity));
    runs.back().warmup = 20s;
  }
  const std::vector<RunResult> together = replay_key_file(file, runs);
  EvictionPolicy never_stacked = *runs.front().eviction;
  never_stacked.is_exact_lru = false;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    CAPTURE(i);
    CHECK(same_key_results(together[i], replay_key_file(file, {runs[i]}).front()));
    runs[i].eviction = &never_stacked;
    CHECK(same_key_results(together[i], replay_key_file(file, {runs[i]}).front()));
  }
}

TEST_CASE("a key replay does not depend on threads or on the other policies") {
  const Scratch scratch;
  const auto file = scratch.write("t.csv", random_key_csv(30'000, 2'000));
  const std::vector runs{key_run("wtinylfu", "9kB", {.ttl = 1h, .ttl_jitter = {0.3}}),
                         key_run("belady", "40"), key_run("arc", "100")};
  const std::vector<RunResult> together = replay_key_file(file, runs, 3);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    CHECK(same_key_results(together[i], replay_key_file(file, {runs[i]}).front()));
  }
}

TEST_CASE("Belady misses as the textbook says, and no other policy misses less") {
  const std::string reference = "7\n0\n1\n2\n0\n3\n0\n4\n2\n3\n0\n3\n2\n1\n2\n0\n1\n7\n0\n1\n";
  const std::map<std::string, double> misses{{"belady", 9}, {"lru", 12}, {"fifo", 15}};
  for (const EvictionPolicy& eviction : built_in_evictions()) {
    const double missed =
        20 - replay_key_text(reference, key_run(eviction.name, "3")).total.total()[Count::hits];
    CAPTURE(eviction.name);
    CHECK((misses.contains(eviction.name) ? missed == misses.at(eviction.name) : missed >= 9));
  }
}

TEST_CASE("miss counts on production traces equal libCacheSim's") {
  const auto folder = traces_folder();
  if (!folder) {
    return;
  }
  std::map<std::string, std::pair<std::vector<KeyRun>, std::vector<double>>> by_trace;
  Input input(*folder / "expected_misses.csv");
  CsvReader csv(input);
  for (csv.next(); csv.next();) {
    if (const auto row = csv.fields(); row[1] != "wtinylfu") {  // Checked against Caffeine.
      by_trace[std::string(row[0])].first.push_back(key_run(row[1], row[2]));
      by_trace[std::string(row[0])].second.push_back(parse<double>(row[4]));
    }
  }
  REQUIRE_FALSE(by_trace.empty());
  for (const auto& [file, expected] : by_trace) {
    const auto& [runs, misses] = expected;
    const std::vector<RunResult> results = replay_key_file(*folder / file, runs);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const Tally total = results[i].total.total();
      CAPTURE(file, runs[i].eviction->name, runs[i].capacity.amount);
      CHECK(total.lookups() - total[Count::hits] == misses[i]);
    }
  }
}

TEST_CASE("2q, lirs and gdsf miss on production traces as often as in libCacheSim") {
  const auto folder = traces_folder();
  if (!folder) {
    return;
  }
  // The miss ratios of libCacheSim aa0fc40.
  const auto [file, capacity, ratios] =
      GENERATE(table<std::string, std::string, std::vector<double>>(
          {{"web07.txt.xz", "300", {0.5396, 0.5780, 0.5451}},
           {"web07.txt.xz", "8000", {0.3406, 0.3286, 0.3243}},
           {"web12.txt.xz", "300", {0.4743, 0.5169, 0.4569}},
           {"web12.txt.xz", "8000", {0.1795, 0.1619, 0.1595}}}));
  const std::vector<RunResult> results = replay_key_file(
      *folder / file,
      {key_run("2q", capacity), key_run("lirs", capacity), key_run("gdsf", capacity)});
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    const Tally total = results[i].total.total();
    CHECK(1 - total[Count::hits] / total.lookups() == Approx(ratios[i]).epsilon(0.001));
  }
}

}  // namespace
}  // namespace lakesim
