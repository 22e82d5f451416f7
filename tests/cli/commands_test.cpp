// The program as a user meets it: exit status, messages, and what is left on disk.
#include <algorithm>

#include "experiment/scenario/scenario.h"
#include "tests/cli/launched.h"

namespace lakesim {
namespace {

const std::string kTinyScenario = R"(duration: 1h
tables: {t: {count: 20, partitions: 5, format: csv, file_size: {uniform: [1MB, 2MB]}}}
queries: {q: {tables: t, arrival: {poisson: 10/m}}}
writes: {w: {tables: t, schedule: {poisson: 1/h}, action: overwrite_in_place}}
policies: {off: {enabled: false}, on: {ttl: 5m}}
sweep: {queries.q.read_delay: [0s, 1m]}
)";

struct Ended {
  int status;
  std::string output;
  std::string errors;
};

// Runs a line of shell in `scratch`, where `lakesim` is the built program.
Ended shell_in(const Scratch& scratch, const std::string& line) {
  Launched shell({"bash", "-c", R"(cd "$1" && PATH=$(dirname "$2"):$PATH && )" + line, "bash",
                  scratch.path().string(), LAKESIM_PROGRAM});
  const int status = shell.status();
  return {status, shell.output(), shell.errors()};
}

}  // namespace

TEST_CASE("a run leaves a table, CSV files, plots and a report under results/NAME") {
  const Scratch scratch;
  scratch.write("tiny.yaml", kTinyScenario);
  const Ended run = shell_in(scratch, "lakesim run tiny.yaml");
  CHECK(run.status == 0);
  CHECK_THAT(run.output, has("off"));
  CHECK_THAT(scratch.read("results/tiny/summary.csv"), has("policy,queries.q.read_delay,"));
  CHECK_THAT(scratch.read("results/tiny/report.html"), has("<svg") || has("image/svg"));
  CHECK_FALSE(std::filesystem::is_empty(scratch.path() / "results/tiny/plots"));
}

TEST_CASE("the CSV files are the same at any --jobs, and from the resolved scenario") {
  const Scratch scratch;
  scratch.write("tiny.yaml", kTinyScenario);
  REQUIRE(shell_in(scratch,
                   "lakesim run tiny.yaml --no-plots -o a --jobs 1 && "
                   "lakesim run a/scenario.yaml --no-plots -o b --jobs 7")
              .status == 0);
  for (const std::string file : {"summary.csv", "tiers.csv", "tables.csv", "timeline.csv"}) {
    CHECK(scratch.read("a/" + file) == scratch.read("b/" + file));
  }
}

TEST_CASE("a result folder names no absolute path, and opens after a move with its logs") {
  const Scratch scratch;
  const std::string setup = "mkdir -p old/logs && cp '" +
                            source_path("tests/data/released").string() +
                            "'/{events,catalog}.csv old/logs && cd old && ";
  const std::string command =
      GENERATE("lakesim replay logs/events.csv --catalog logs/catalog.csv",
               "lakesim replay \"$PWD/logs/events.csv\" --set catalog=logs/../logs/catalog.csv",
               "ln -s logs link && lakesim replay link/events.csv --ttl 1m,5m",
               "mkdir -p deep/down && ln -s deep/down results && lakesim replay logs/events.csv",
               "cp logs/catalog.csv . && lakesim replay logs/events.csv "
               "--set 'sweep.catalog=[catalog.csv, logs/catalog.csv]'");
  INFO(command);
  REQUIRE(shell_in(scratch, setup + command + " -q --no-plots -o results/base").status == 0);
  CHECK(shell_in(scratch, "grep -R \"$(basename \"$PWD\")\" old/results/base").output.empty());
  const Ended again = shell_in(scratch,
                               "mkdir new elsewhere && mv old new/project && cd elsewhere && "
                               "lakesim run ../new/project/results/base/scenario.yaml -q "
                               "--no-plots -o out && lakesim diff ../new/project/results/base out");
  INFO(again.errors);
  CHECK(again.status == 0);
  CHECK(scratch.read("elsewhere/out/summary.csv") ==
        scratch.read("new/project/results/base/summary.csv"));
}

TEST_CASE("the scenarios and result folders of version 0.1.0 still run and diff") {
  const Scratch scratch;
  const std::string name = GENERATE("plain", "engines");
  // Setting the metastore's workers is the upgrade step that the changelog gives.
  const Ended run = shell_in(
      scratch, "name=" + name + " && cp -r '" + source_path("tests/data/released").string() +
                   R"('/* . && sed -i "s#/path/to#$PWD#" $name-results/scenario.yaml &&
                      lakesim run $name.yaml --set metastore.workers=200 -q --no-plots -o typed &&
                      lakesim run $name-results/scenario.yaml -q --no-plots -o stored &&
                      lakesim diff $name-results $name-results &&
                      lakesim diff $name-results stored && lakesim diff stored $name-results)");
  INFO(run.output << run.errors);
  CHECK(run.status == 0);
  // A preset may be corrected later. A stored scenario spells it out, and so keeps its meaning.
  CHECK(shell_in(scratch, "lakesim diff " + name + "-results typed").status <=
        (name == "engines" ? 1 : 0));
}

TEST_CASE("a short log gets no pick and no monthly cost, on the screen or in the report") {
  const Scratch scratch;
  const Ended run =
      shell_in(scratch, "lakesim replay --no-plots -o out '" +
                            source_path("tests/data/released/events.csv").string() + "'");
  CHECK_THAT(run.output,
             has("too little log to judge: 60 queries in 59 min") && has("metastore-only"));
  CHECK_THAT(run.output + scratch.read("out/report.html"), !has("Pick") && !has("a month"));
}

TEST_CASE("replay and tune take an engine's file, and keep its secrets out of their output") {
  const Scratch scratch;
  scratch.write("hive.properties",
                "connector.name=hive\nhive.s3.aws-secret-key=hunter2\nhive.metastore-cache-ttl=1m\n"
                "hive.file-status-cache-tables=dw.*\nhive.cache.enabled=true\n");
  scratch.write("log.csv", "time,op,table\n0,read,dw.t\n1,read,dw.t\n");
  scratch.write("tiny.yaml", kTinyScenario.substr(0, kTinyScenario.find("sweep")));
  const Ended ended = shell_in(
      scratch,
      "lakesim replay log.csv --config hive.properties --ttl 1m,1h --no-plots -o a && "
      "lakesim tune tiny.yaml --config hive.properties --only schema.ttl --no-plots -o b "
      "--minimize metastore_calls_per_s && rm hive.properties && ! grep -r hunter2 a b && "
      "lakesim run a/scenario.yaml --no-plots -o c && lakesim run b/best.yaml --no-plots -o d");
  INFO(ended.errors);
  REQUIRE(ended.status == 0);
  CHECK_THAT(ended.output + ended.errors, !has("hunter2") && has("hive.cache.enabled"));
  CHECK_THAT(scratch.read("a/summary.csv"), has("\ncurrent,1h,"));
  CHECK(scratch.read("a/summary.csv") == scratch.read("c/summary.csv"));
  CHECK_THAT(scratch.read("b/settings.txt"), has("hive.file-status-cache-tables=dw.*\n"));
}

TEST_CASE("tune goes from a log to settings, a report and ten lines on the terminal") {
  const Scratch scratch;
  const std::string log = source_path("examples/tutorial/events.csv").string();
  const Ended ended = shell_in(scratch, "lakesim tune '" + log + "' --engine trino --no-plots");
  INFO(ended.errors);
  REQUIRE(ended.status == 0);
  CHECK(std::ranges::count(ended.output, '\n') <= 10);
  CHECK_THAT(ended.output, has("answers may be 15 min old"));
  const std::string settings = scratch.read("results/events-tuned/settings.txt");
  CHECK_THAT(settings, has("# - Beyond the known writes") && has("\nhive.metastore-cache-ttl="));
  CHECK_THAT(scratch.read("results/events-tuned/report.html"),
             has("hive.metastore-cache-ttl=") && has("Perfect invalidation"));
  CHECK(shell_in(scratch,
                 "lakesim run results/events-tuned/best.yaml --no-plots && lakesim replay '" + log +
                     "' --engine trino --config results/events-tuned/settings.txt --no-plots")
            .status == 0);
}

TEST_CASE("a table's name stays text in what tune writes") {
  const Scratch scratch;
  std::string log = "time,op,table\n";
  for (int second = 0; second < 7200; second += 10) {
    log += std::to_string(second) + (second % 600 == 0  ? ",append_file,dw.a*\n"
                                     : second % 20 == 0 ? ",read,dw.a*\n"
                                                        : ",read,dw.a<b>\n");
  }
  scratch.write("log.csv", log);
  REQUIRE(shell_in(scratch, "lakesim tune log.csv --no-plots -o out").status == 0);
  CHECK_THAT(scratch.read("out/report.html"), has("dw.a&lt;b&gt;") && !has("dw.a<b>"));
  // The star is part of a name, and must not draw the other table into its class.
  CHECK_THAT(scratch.read("out/ttls.csv"), has("appended_often,files") && has("unchanged,files"));
}

TEST_CASE("a missed expectation gives status 1, and still leaves the results") {
  const Scratch scratch;
  scratch.write("tiny.yaml", kTinyScenario + "expect: {policy: off, metric: hit_rate, min: 0.5}");
  const Ended run = shell_in(scratch, "lakesim run tiny.yaml --no-plots --quiet -o out");
  CHECK(run.status == 1);
  CHECK_THAT(run.output, has("tiny.yaml:7: off"));
  CHECK_FALSE(scratch.read("out/summary.csv").empty());
}

TEST_CASE("bad input gives status 2 and one message, and earlier results stay whole") {
  const Scratch scratch;
  scratch.write("tiny.yaml", kTinyScenario);
  scratch.write("empty.csv", "");
  scratch.write("bad.csv", "time,op,table\n1,read,t\n2,raed,t\n");
  REQUIRE(shell_in(scratch, "lakesim run tiny.yaml --no-plots -o out").status == 0);
  const std::string before = scratch.read("out/summary.csv");
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"lakesim run tiny.yaml --set duration=-1h", "is negative"},
           {"lakesim run tiny.yaml --set duration=0s", "above zero"},
           {"lakesim run tiny.yaml --set queries.q.arrival.poisson=nan/s", "not a number"},
           {"lakesim run tiny.yaml --set tables.t.partitions=1e30", "too large"},
           {"lakesim run tiny.yaml --jobs 0", "--jobs: must be at least 1"},
           {"lakesim run tiny.yaml --no-plot", "did you mean '--no-plots'?"},
           {"lakesim inspect bad.csv --fit --no-plots", "--fit needs a value"},
           {"lakesim run tiny.yaml --query-log --jobs=1", "followed by the flag '--jobs=1'"},
           {"lakesim run missing.yaml", "missing.yaml: no such file"},
           {"lakesim rnu tiny.yaml", "did you mean 'run'?"},
           {"lakesim replay empty.csv", "empty.csv"},
           {"lakesim replay bad.csv", "bad.csv:3"},
           {"lakesim replay bad.csv --ttl 900", "--ttl"},
           {"seq 99999 | gzip | head -c 9000 >cut.txt.gz; lakesim replay cut.txt.gz", "cut short"},
           {"{ seq 99 | gzip | head -c -8; printf 12345678; } >crc.txt.gz; lakesim replay "
            "crc.txt.gz",
            "damaged"},
           {"lakesim replay bad.csv --capacity 10,000", "thousands"},
           {"ulimit -f 1; lakesim run tiny.yaml --set seed=2 --quiet --no-plots",
            "cannot be written"}}) {
    INFO(line);
    const Ended run = shell_in(scratch, line + " -o out");
    CHECK(run.status == 2);
    CHECK_THAT(run.errors, has(cause));
    CHECK(std::ranges::count(run.errors, '\n') == 1);
    CHECK(scratch.read("out/summary.csv") == before);
  }
}

TEST_CASE("short flags can be joined, and a value after = may look like a flag") {
  const Scratch scratch;
  scratch.write("tiny.yaml", kTinyScenario);
  CHECK(shell_in(scratch, "lakesim run tiny.yaml -qj 1 --no-plots --output=--json").status == 0);
  CHECK_THAT(scratch.read("--json/summary.csv"), has("hit_rate"));
}

#ifndef __SANITIZE_ADDRESS__  // It needs more address space than the limit leaves.
TEST_CASE("input past a limit is refused within little memory") {
  const Scratch scratch;
  scratch.write("tiny.yaml", kTinyScenario);
  scratch.write("loop.yaml", "a: &a [*a, *a]");
  const std::string endless = "tr '\\0' a </dev/zero";
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{ echo time,op,table; " + endless + "; } | lakesim replay -", "limit of 64MiB"},
           {"{ printf '{\"time\":\"'; " + endless + "; } | lakesim replay -", "too long"},
           {endless + " | lakesim run -", "limit of 1MiB"},
           {"lakesim run loop.yaml", "past the limit"},
           {"lakesim run tiny.yaml --set tables.t.count=1e9", "at most 10,000,000"},
           {"lakesim run tiny.yaml --set \"sweep.seed=[$(seq -s, 9000)]\"", "limit of 20,000"},
           {"lakesim run tiny.yaml --set duration=1e5d", "limit of 30 years"}}) {
    INFO(line);
    const Ended run = shell_in(scratch, "ulimit -v 500000; " + line);
    CHECK(run.status == 2);
    CHECK_THAT(run.errors, has(cause));
  }
}
#endif

TEST_CASE("files that lakesim did not write are neither replaced nor removed") {
  const Scratch scratch;
  scratch.write("tiny.yaml", kTinyScenario);
  scratch.write("mine/summary.csv", "mine");
  CHECK(shell_in(scratch, "lakesim run tiny.yaml -o mine").status == 2);
  CHECK(scratch.read("mine/summary.csv") == "mine");

  REQUIRE(shell_in(scratch, "lakesim run tiny.yaml -o out").status == 0);
  scratch.write("out/plots/mine.svg", "mine");
  scratch.write("out/.lakesim-files", scratch.read("out/.lakesim-files") + "../tiny.yaml\n");
  REQUIRE(shell_in(scratch, "lakesim run tiny.yaml --no-plots -o out").status == 0);
  CHECK(shell_in(scratch, "ls out/plots tiny.yaml").output ==
        "tiny.yaml\n\nout/plots:\nmine.svg\n");
}

TEST_CASE("a result that the user has edited is kept") {
  const Scratch scratch;
  scratch.write("tiny.yaml", kTinyScenario);
  const Ended run = shell_in(scratch,
                             "lakesim run tiny.yaml --no-plots -o out && echo '# Mine.' "
                             ">>out/scenario.yaml && lakesim run tiny.yaml --no-plots -o out");
  CHECK(run.status == 0);
  CHECK_THAT(run.errors, has("kept as 'out/scenario.edited-1.yaml'"));
  CHECK(scratch.read("out/scenario.edited-1.yaml") ==
        scratch.read("out/scenario.yaml") + "# Mine.\n");
}

TEST_CASE("without gnuplot everything else is written, and a warning says so") {
  const Scratch scratch;
  scratch.write("tiny.yaml", kTinyScenario);
  const Ended run = shell_in(scratch, R"(PATH=/nowhere "$2" run tiny.yaml -o out)");
  CHECK(run.status == 0);
  CHECK_THAT(run.errors, has("gnuplot"));
  CHECK_FALSE(scratch.read("out/report.html").empty());
}

TEST_CASE("replay's lists form a grid of columns") {
  const Scratch scratch;
  scratch.write("log.csv", "time,op,table\n0,read,t\n30,read,t\n");
  REQUIRE(shell_in(scratch, "lakesim replay - --ttl 10s,1m --no-plots <log.csv").status == 0);
  const std::string summary = scratch.read("results/stdin/summary.csv");
  CHECK_THAT(summary, has("policy,eviction,capacity,ttl,"));
  CHECK_THAT(summary, has("lru,unlimited,10s,ok,4,0,") && has("lru,unlimited,1m,ok,4,2,"));
}

TEST_CASE("init writes a built-in scenario, and never over a file") {
  const Scratch scratch;
  CHECK(shell_in(scratch, "lakesim init").status == 0);
  CHECK(scratch.read("compare-policies.yaml") == built_in_scenario("compare-policies").text);
  scratch.write("compare-policies.yaml", "edited");
  CHECK(shell_in(scratch, "lakesim init").status == 2);
  CHECK(scratch.read("compare-policies.yaml") == "edited");
}

}  // namespace lakesim
