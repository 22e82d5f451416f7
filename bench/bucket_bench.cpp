// Reading a bucket's logs and inventory, and auditing the logs for short reads.
#include <benchmark/benchmark.h>

#include "analysis/hazards/bucket_audit.h"
#include "base/random.h"
#include "io/files.h"
#include "tests/workloads/logs/access_log_testing.h"
#include "workloads/open_log.h"
#include "workloads/trace.h"

namespace lakesim {
namespace {

// Partitions have ten files, and tables fifty partitions.
std::string bucket_key(std::int64_t number) {
  return fmt::format("warehouse/dw.db/t{}/day={}/part-{}.parquet", number / 500, number / 10 % 50,
                     number % 10);
}

// Eight requests in ten are reads, one is a listing and one a put.
std::string made_access_log(std::int64_t rows) {
  Random random({7});
  AccessLogText log;
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::string key = bucket_key(static_cast<std::int64_t>(random.below(rows / 20)));
    if (row % 10 == 0) {
      log.add({row / 4, "GET.BUCKET", key.substr(0, key.rfind('/') + 1)});
    } else {
      log.add({row / 4, row % 10 == 1 ? "PUT.OBJECT" : "GET.OBJECT", key, 5'000'000 + row});
    }
  }
  return log.text;
}

// As the AWS CLI prints it, with four versions of each key.
std::string made_versions(std::int64_t rows) {
  std::string text = "{\n    \"Versions\": [";
  for (std::int64_t row = 0; row < rows; ++row) {
    text += fmt::format(
        R"({}
        {{
            "ETag": "\"{:032x}\"",
            "Size": {},
            "StorageClass": "STANDARD",
            "Key": "{}",
            "VersionId": "{:032x}",
            "IsLatest": {},
            "LastModified": "2024-03-0{}T02:{:02}:11+00:00"
        }})",
        row == 0 ? "" : ",", scramble(row), 5'000'000 + row, bucket_key(row / 4), row, row % 4 == 0,
        4 - row % 4, row / 40 % 60);
  }
  return text + "\n    ]\n}\n";
}

void read_bucket_log(benchmark::State& state, std::string (*made_log)(std::int64_t), bool audits) {
  const TemporaryFolder folder;
  const LogFile settings{.file = folder.path() / "log"};
  write_file(settings.file, made_log(state.range(0)));
  for ([[maybe_unused]] auto run : state) {
    OpenLog log(settings);
    const auto trace = read_trace({&log, 1}, {});
    if (audits) {
      audit_bucket(*trace->facts().objects,
                   [](const Hazard& /*hazard*/, std::string_view /*key*/) {});
    }
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void read_s3_inventory(benchmark::State& state) {
  const TemporaryFolder folder;
  std::string rows;
  for (std::int64_t row = 0; row < state.range(0); ++row) {
    rows += fmt::format("\"lake\",\"{}\",\"{}\",\"2024-03-01T02:00:11.000Z\"\n",
                        absl::StrReplaceAll(bucket_key(row), {{"=", "%3D"}}), 5'000'000 + row);
  }
  write_file(folder.path() / "part.csv", rows);
  write_file(folder.path() / "manifest.json",
             R"({"fileFormat": "CSV", "fileSchema": "Bucket, Key, Size, LastModifiedDate",)"
             R"( "files": [{"key": "part.csv"}]})");
  for ([[maybe_unused]] auto run : state) {
    benchmark::DoNotOptimize(read_catalog_file(folder.path()));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void small_and_large_bucket(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(2000)->Arg(200'000)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(read_bucket_log, access, made_access_log, false)->Apply(small_and_large_bucket);
BENCHMARK_CAPTURE(read_bucket_log, audited, made_access_log, true)->Apply(small_and_large_bucket);
BENCHMARK_CAPTURE(read_bucket_log, versions, made_versions, false)->Apply(small_and_large_bucket);
BENCHMARK(read_s3_inventory)->Apply(small_and_large_bucket);

}  // namespace
}  // namespace lakesim
