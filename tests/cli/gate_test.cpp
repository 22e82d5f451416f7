#include "tests/cli/launched.h"

namespace lakesim {
namespace {

constexpr std::string_view kGatedScenario = R"(
warmup: 1h
duration: 6h
tables: {t: {count: 20, partitions: 5, format: csv, file_size: {uniform: [4MB, 6MB]}}}
queries: {q: {tables: t, arrival: {poisson: 0.2/s}, select: {latest: 2}, read_delay: 5s}}
writes:
  exports: {tables: t, schedule: {poisson: 1/h}, action: overwrite_in_place}
  rare: {tables: t, schedule: {poisson: 1/30d}, action: alter_schema}
policies: {off: {enabled: false}, timed: {ttl: 15m}}
)";

class GatedRuns : public Scratch {
 public:
  explicit GatedRuns(std::string_view scenario) {
    write("gated.yaml", scenario);
    run("old", {});
  }

  // What diff prints, after its exit status.
  std::string gate(const std::vector<std::string>& changes,
                   const std::vector<std::string>& flags = {}) const {
    run("new", changes);
    return diff(flags);
  }

  // The same for the runs as they stand. `environment` is a NAME=VALUE.
  std::string diff(const std::vector<std::string>& flags,
                   const std::string& environment = "GITHUB_STEP_SUMMARY=") const {
    std::vector<std::string> words{"env",  environment,    LAKESIM_PROGRAM,
                                   "diff", path() / "old", path() / "new"};
    words.insert(words.end(), flags.begin(), flags.end());
    Launched process(words);
    const int status = process.status();
    return "exit " + std::to_string(status) + "\n" + process.output() + process.errors();
  }

 private:
  void run(const std::string& output, const std::vector<std::string>& changes) const {
    std::vector<std::string> words{LAKESIM_PROGRAM, "run",       path() / "gated.yaml", "-o",
                                   path() / output, "--no-plots"};
    for (const std::string& change : changes) {
      words.insert(words.end(), {"--set", change});
    }
    REQUIRE(Launched(words).status() == 0);
  }
};

TEST_CASE("the gate passes reruns on other seeds") {
  const GatedRuns runs(kGatedScenario);
  for (int seed = 1; seed <= 6; ++seed) {
    CHECK_THAT(runs.gate({"seed=" + std::to_string(seed)}), has("exit 0\nPassed"));
  }
}

TEST_CASE("the gate fails a worse TTL, either way and on any seed") {
  const GatedRuns runs(kGatedScenario);
  const std::string shorter = runs.gate({"seed=2", "policies.timed.ttl=12m"});
  CHECK_THAT(shorter, has("exit 1"));
  CHECK_THAT(shorter, has("hit_rate"));
  CHECK_THAT(runs.gate({"seed=3", "policies.timed.ttl=1h"}, {"--metrics", "short_read_rate"}),
             has("exit 1"));
  CHECK_THAT(runs.diff({"--metrics", "hit_rate"}), has("exit 1"));
  CHECK_THAT(runs.diff({"--metrics", "hit_rate", "--ignore", "short_read_rate"}), has("exit 0"));
}

TEST_CASE("a baseline without pairs.csv is run again, so that a small change still fails") {
  const GatedRuns runs(kGatedScenario);
  const std::vector<std::string> flags{"--metrics", "acceptable_rate"};
  CHECK_THAT(runs.gate({"policies.timed.ttl=20m"}, flags), has("exit 1"));
  std::filesystem::remove(runs.path() / "old/pairs.csv");
  CHECK_THAT(runs.diff(flags), has("exit 1") && has("was run again"));
  std::filesystem::remove(runs.path() / "old/scenario.yaml");
  CHECK_THAT(runs.diff(flags), has("exit 0") && has("only large changes"));
}

// These four files are what version 0.1.0 wrote, and what its manual said to keep.
std::string gate_on_first_version(const std::string& name, const std::string& change) {
  const Scratch scratch;
  const std::filesystem::path baseline = source_path("tests/cli/gate_baselines") / name;
  REQUIRE(Launched({LAKESIM_PROGRAM, "run", baseline / "scenario.yaml", "-o", scratch.path(),
                    "--no-plots", "--set", change})
              .status() == 0);
  Launched diff({LAKESIM_PROGRAM, "diff", baseline, scratch.path(), "--metrics",
                 "short_read_rate,acceptable_rate,metastore_calls_per_s", "--tolerance", "5%"});
  CHECK(diff.status() == 1);
  return diff.output();
}

TEST_CASE("the manual's gate fails a 200-fold rise in failures") {
  CHECK_THAT(gate_on_first_version("rewrites", "policies.prod.hive_remote_file_cache_ttl=21600"),
             has("failed_rate") && has("acceptable_rate"));
}

TEST_CASE("the manual's gate fails every much longer TTL in the default scenario") {
  const std::string ttl = GENERATE("1h", "90m", "2h");
  CHECK_THAT(gate_on_first_version("pure-ttl", "policies.pure-ttl.ttl=" + ttl),
             has("short_read_rate"));
}

TEST_CASE("the gate replaces only its own reports") {
  const GatedRuns runs(
      "duration: 1m\ntables: {t: {}}\npolicies: {p: {ttl: 1s}}\n"
      "queries: {q: {tables: t, arrival: {every: 1s}}}");
  const std::string comment = runs.path() / "comment.md";
  const std::string xml = runs.path() / "gate.xml";
  CHECK_THAT(runs.gate({}, {"--markdown", comment, "--junit", xml}), has("exit 0"));
  CHECK_THAT(runs.diff({"--markdown", comment, "--junit", xml}), has("exit 0"));
  CHECK_THAT(runs.diff({"--markdown", comment, "--junit", runs.path() / "./comment.md"}),
             has("exit 2"));

  std::filesystem::create_symlink(runs.write("q.csv", "time,op,table\n"), runs.path() / "link");
  runs.write("edited.md", runs.read("comment.md") + "My notes\n");
  for (const auto& [flag, name] : {std::pair{"--markdown", "q.csv"},
                                   {"--markdown", "link"},
                                   {"--markdown", "edited.md"},
                                   {"--markdown", "gate.xml"},
                                   {"--junit", "old/summary.csv"}}) {
    const std::string content = runs.read(name);
    CHECK_THAT(runs.diff({flag, runs.path() / name}), has("exit 2") && has("name another file"));
    CHECK(runs.read(name) == content);
  }

  const std::string summary = runs.write("step-summary", "Tests passed\n");
  CHECK_THAT(runs.diff({"--markdown", summary}, "GITHUB_STEP_SUMMARY=" + summary), has("exit 0"));
  CHECK(runs.read("step-summary") == "Tests passed\n" + runs.read("comment.md"));
  CHECK_THAT(runs.diff({"--markdown", "/dev/stdout", "--quiet"}), has("exit 0\n### lakesim"));
}

TEST_CASE("the gate sees a small change in a replay, whose blocks of time differ far more") {
  const Scratch logs;
  std::string log = "time,op,table\n";
  for (int i = 0; i < 4000; ++i) {  // Ever further apart, so that the hit rate falls with time.
    log += std::to_string(i * i / 100) + ",read,t" + std::to_string(i % 3) + "\n";
  }
  const GatedRuns runs("replay: '" + logs.write("log.csv", log).string() +
                       "'\npolicies: {timed: {ttl: 10m}}");
  CHECK_THAT(runs.gate({}), has("exit 0"));
  CHECK_THAT(runs.gate({"seed=2"}), has("exit 0"));
  CHECK_THAT(runs.gate({"ttl=590s"}), has("exit 1"));
  CHECK_THAT(runs.gate({"ttl=590s"}, {"--tolerance", "10%"}), has("exit 0"));
  CHECK_THAT(runs.gate({"ttl=3m", "seed=2"}), has("exit 1"));
}

TEST_CASE("the gate writes Markdown and JUnit XML, and refuses what it cannot judge") {
  const GatedRuns runs(kGatedScenario);
  CHECK_THAT(runs.gate({"policies.timed.ttl=1m"},
                       {"--markdown", "-", "--junit", runs.path() / "gate.xml"}),
             has("exit 1\n### lakesim diff"));
  CHECK_THAT(runs.read("gate.xml"), has("<failure message=\"hit_rate: "));
  CHECK_THAT(runs.gate({}, {"--metrics", "hitrate"}), has("did you mean 'hit_rate'"));
  CHECK_THAT(runs.gate({}, {"--tolerance", "5"}), has("exit 2"));
}

}  // namespace
}  // namespace lakesim
