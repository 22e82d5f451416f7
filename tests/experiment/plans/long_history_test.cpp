// The simulator's own memory, on a table that gets commits without end.
#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <array>

#include "tests/support/scenarios.h"

namespace lakesim {

TEST_CASE("the heap does not grow with a table's commits") {
  const std::string format = GENERATE("iceberg", "delta");
  const std::string action = format == "iceberg" ? "append_file" : "replace_files";
  CAPTURE(format);
  constexpr int kCommitsInEachHalf = 150'000;
  const std::string yaml = fmt::format(
      "{{duration: {}s, replications: 1, tables: {{t: {{table_format: {}, partitions: 30, "
      "file_size: 1kB}}}}, "
      "queries: {{q: {{tables: t, arrival: {{every: 100s}}, select: {{latest: 1}}}}}}, "
      "writes: {{w: {{tables: t, schedule: {{every: 1s}}, action: {}}}}}, "
      "policies: {{p: {{preset: spark}}}}}}",
      2 * kCommitsInEachHalf, format, action);
  std::array<std::size_t, 2> peak_bytes{};
  const auto watcher = [&](const Job& /*job*/) {
    return [&](const QueryReport& query) {
      const auto heap = mallinfo2();
      std::size_t& peak = peak_bytes[to_seconds(query.arrived_at) < kCommitsInEachHalf ? 0 : 1];
      peak = std::max(peak, heap.uordblks + heap.hblkhd);
    };
  };
  const Registries registries;
  Inputs inputs(registries);
  const Cell cell =
      run_experiment({"long", parse_yaml(yaml, "long.yaml")}, inputs, {.watcher = watcher})
          .cells.front();
  // An hour's queries open at most ten log files each.
  CHECK(value_in(cell, "entries_peak") <= 400);
  if (peak_bytes[0] == 0) {
    WARN("The heap cannot be measured under this allocator.");
    return;
  }
  CHECK(peak_bytes[1] < peak_bytes[0] + 4 * std::size_t{kCommitsInEachHalf});
}

}  // namespace lakesim
