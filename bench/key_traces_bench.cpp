// Reading each format of key trace into dense ids, and replaying one through many LRU capacities.
#include <benchmark/benchmark.h>

#include "bench/zipf_trace.h"
#include "io/files.h"
#include "sim/key_traces/key_replay.h"
#include "workloads/open_log.h"

namespace lakesim {
namespace {

// Times `use` on a fresh opening of a trace with as many keys as the benchmark's argument.
void with_zipf_file(benchmark::State& state, const std::string& format, auto use) {
  constexpr std::size_t kRequests = 2'000'000;
  const ZipfTrace trace(kRequests, state.range(0));
  std::string text;
  for (std::size_t i = 0; i < kRequests; ++i) {
    trace.spell(i, format, text);
  }
  const TemporaryFolder folder;
  write_file(folder.path() / "trace", text);
  for ([[maybe_unused]] auto run : state) {
    OpenLog log({.file = folder.path() / "trace", .format = Reference{format}});
    use(*open_key_trace(log));
  }
  state.SetItemsProcessed(state.iterations() * kRequests);
}

void read_key_trace(benchmark::State& state, const std::string& format) {
  with_zipf_file(state, format, [](KeyTrace& trace) {
    for (KeyBatch batch; trace.read_into(batch);) {
      batch.count = 0;
    }
  });
}

void replay_lru_capacities(benchmark::State& state) {
  const EvictionPolicy lru = built_in_evictions().front();
  std::vector<KeyRun> runs;
  for (std::int64_t step = 1; step <= state.range(1); ++step) {
    runs.push_back({&lru, {Capacity::Unit::entries, state.range(0) / 10 * step / state.range(1)}});
  }
  with_zipf_file(state, "oracle_general",
                 [&](KeyTrace& trace) { benchmark::DoNotOptimize(replay_keys(trace, runs, 1)); });
}

BENCHMARK(replay_lru_capacities)
    ->ArgsProduct({{10'000, 1'000'000}, {1, 16}})
    ->Unit(benchmark::kMillisecond);

const bool kKeyReaderBenchmarks = [] {
  // One layout for each kind of reader: lines, columns and binary records.
  for (const std::string format : {"keys", "keys_csv", "oracle_general"}) {
    benchmark::RegisterBenchmark(("read/" + format).c_str(), read_key_trace, format)
        ->Arg(10'000)
        ->Arg(1'000'000)
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace lakesim
