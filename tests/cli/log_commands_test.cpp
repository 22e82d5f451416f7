#include <fmt/format.h>

#include "tests/cli/launched.h"

namespace lakesim {
namespace {

// The exit status of lakesim, with its results going to `out` in the scratch folder.
int status_on_logs(const Scratch& scratch, std::vector<std::string> words) {
  words.insert(words.begin(), LAKESIM_PROGRAM);
  words.insert(words.end(), {"--no-plots", "-o", scratch.path() / "out"});
  return Launched(std::move(words)).status();
}

}  // namespace

TEST_CASE("the flag --columns goes to the logs that have them, and --skip-malformed to all") {
  const Scratch scratch;
  std::vector<std::string> words{"inspect", scratch.write("q.csv", "ts;tbl\n0;t\nsoon;t\n9;t\n"),
                                 scratch.write("w.csv", "time,op,table\n5,append_file,t\n"),
                                 "--columns", "time=ts, table=tbl"};
  CHECK(status_on_logs(scratch, words) == 2);
  words.emplace_back("--skip-malformed");
  REQUIRE(status_on_logs(scratch, words) == 0);
  CHECK_THAT(scratch.read("out/report.html"),
             has("2 rows used, 1 skipped") && has("1 append_file"));
}

TEST_CASE("a fitted scenario runs and exports its queries, and is not replaced once edited") {
  const Scratch scratch;
  std::string log = "time,op,table\n";
  for (int second = 0; second < 600; second += 3) {
    log += fmt::format("{},read,t{}\n", second, second % 7);
  }
  const std::string fitted = scratch.path() / "fitted.yaml";
  const std::vector<std::string> fit{"inspect", scratch.write("q.csv", log), "--fit", fitted};
  REQUIRE(status_on_logs(scratch, fit) == 0);
  CHECK(status_on_logs(scratch, fit) == 0);

  CHECK(status_on_logs(scratch, {"run", fitted, "--query-log", scratch.path() / "q.jsonl",
                                 "--query-log-policy", "ttl-1h"}) == 0);
  CHECK_THAT(scratch.read("q.jsonl"), has(R"("lakesim_policy":"ttl-1h")") && !has("ttl-1m"));

  const std::string edited = scratch.read("fitted.yaml") + "seed: 2\n";
  scratch.write("fitted.yaml", edited);
  CHECK(status_on_logs(scratch, fit) == 2);
  CHECK(scratch.read("fitted.yaml") == edited);
}

}  // namespace lakesim
