// Reading each format of log into a trace, and replaying the trace.
#include <benchmark/benchmark.h>

#include <numeric>

#include "io/files.h"
#include "tests/workloads/logs/sample_logs.h"
#include "workloads/open_log.h"
#include "workloads/trace.h"

namespace lakesim {
namespace {

// A log with as many events as the benchmark's argument. A write stream holds a twentieth of them.
class SampleLogFile {
 public:
  SampleLogFile(const benchmark::State& state, const std::string& format) {
    const std::string text = sample_log(sample_events(static_cast<int>(state.range(0))), format);
    bytes = std::ssize(text);
    write_file(settings.front().file, text);
  }

  std::unique_ptr<Trace> read() const {
    std::vector<OpenLog> logs(settings.begin(), settings.end());
    return read_trace(logs, {});
  }

  TemporaryFolder folder;
  std::vector<LogFile> settings{{.file = folder.path() / "log"}};
  std::int64_t bytes = 0;
};

void read_log(benchmark::State& state, const std::string& format) {
  const SampleLogFile file(state, format);
  std::int64_t rows = 0;
  for ([[maybe_unused]] auto run : state) {
    const auto trace = file.read();
    const LogAccount& account = trace->facts().accounts.front();
    rows += account.rows_used;
    for (const LogAccount::Skipped& skipped : account.skipped) {
      rows += skipped.rows;
    }
  }
  state.SetItemsProcessed(rows);
  state.SetBytesProcessed(state.iterations() * file.bytes);
}

void replay_log(benchmark::State& state) {
  const SampleLogFile file(state, "events_csv");
  const auto trace = file.read();
  std::vector<TableId> ids(trace->facts().tables.size());
  std::iota(ids.begin(), ids.end(), 0);
  for ([[maybe_unused]] auto run : state) {
    for (const auto source = trace->replay(ids, file.settings, {}, TimeSpan::all());
         source->next() != nullptr;) {
    }
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

// The small log stays in memory, and the large one is spooled.
BENCHMARK(replay_log)->Arg(2000)->Arg(200'000)->Unit(benchmark::kMillisecond);

const bool kLogReaderBenchmarks = [] {
  for (const std::string format : {"events_csv", "events_json", "clickhouse_csv", "clickhouse_tsv",
                                   "clickhouse_json", "trino", "starrocks", "athena", "spark",
                                   "cloudtrail", "hive_3", "notification_log", "s3_versions"}) {
    benchmark::RegisterBenchmark(("read_log/" + format).c_str(), read_log, format)
        ->Arg(2000)
        ->Arg(200'000)
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace lakesim
