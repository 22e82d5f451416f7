#include "report/run/terminal.h"
#include "tests/report/made_results.h"
#include "tests/support/testing.h"

namespace lakesim {

TEST_CASE("the times that a log holds are shown beside the simulated ones, and no others") {
  Results results = made_results({made_cell("ttl", {.hit_rate = 0.75})});
  CHECK_THAT(terminal_report(results), !has("(logged)"));

  results.logged_times.planning.add(std::chrono::milliseconds(77));
  CHECK_THAT(terminal_report(results), has("77 ms") && !has("metastore latency"));

  for (int call = 0; call < 10; ++call) {
    results.logged_times.table_calls.add(std::chrono::milliseconds(25));
  }
  CHECK_THAT(terminal_report(results), has("25 ms") && has("3.97 ms") && has("metastore.latency="));
}

}  // namespace lakesim
