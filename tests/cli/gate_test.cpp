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
    std::vector<std::string> words{LAKESIM_PROGRAM, "diff", path() / "old", path() / "new"};
    words.insert(words.end(), flags.begin(), flags.end());
    Launched diff(words);
    const int status = diff.status();
    return "exit " + std::to_string(status) + "\n" + diff.output() + diff.errors();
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
  CHECK_THAT(runs.gate({"seed=3", "policies.timed.ttl=1h"}, {"--metrics", "hit_rate"}),
             has("exit 0"));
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
