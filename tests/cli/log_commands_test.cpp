#include <fmt/format.h>

#include "tests/cli/launched.h"
#include "tests/workloads/logs/access_log_testing.h"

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

TEST_CASE("inspect writes a bucket's hazards, and leaves empty what its logs do not say") {
  const Scratch scratch;
  const auto versions = scratch.write("versions.txt",
                                      "=in/f\t2024-03-01T01:00:00+00:00\t40\tv2\n"
                                      "=in/f\t2024-03-01T00:00:00+00:00\t10\tv1\n");
  REQUIRE(status_on_logs(scratch, {"inspect", versions}) == 0);
  const std::string overwrites =
      "1,0,2024-03-01T01:00:00Z,2024-03-01T01:00:00Z,,1,0,0,0,10,40,0.75";
  CHECK_THAT(scratch.read("out/hazards.csv"), has("\n'=in/f,," + overwrites + ",,,,,,\n"));
  CHECK_THAT(scratch.read("out/report.html"), has("Unknown, because") && has("REFRESH TABLE"));

  const auto access = scratch.write(
      "access.log", access_log({{60, "GET.BUCKET", "=in/"}, {3700, "GET.OBJECT", "=in/f", 40}}));
  REQUIRE(status_on_logs(scratch, {"inspect", versions, access}) == 0);
  CHECK_THAT(scratch.read("out/hazards.csv"),
             has("'=in/f,lake," + overwrites + ",1,1,0,2024-03-01T01:01:40Z,arn:aws:"));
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
