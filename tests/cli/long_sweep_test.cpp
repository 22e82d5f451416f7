#include <absl/strings/str_split.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "tests/cli/launched.h"

namespace lakesim {
namespace {

using CommandWords = std::vector<std::string>;

constexpr std::string_view kSweptScenario = R"(
duration: 4h
replications: 3
tables: {t: {count: 20, partitions: 5, format: csv, file_size: {uniform: [4MB, 6MB]}}}
queries: {q: {tables: t, arrival: {poisson: 0.5/s}, select: {latest: 2}}}
writes: {w: {tables: t, schedule: {poisson: 1/h}, action: overwrite_in_place}}
policies: {off: {enabled: false}, timed: {ttl: 15m}}
sweep: {queries.q.read_delay: [1s, 10s, 1m, 2m]}
)";

class SweepFolder : public Scratch {
 public:
  SweepFolder() { write("sweep.yaml", kSweptScenario); }

  CommandWords command(const std::string& output, const CommandWords& flags = {}) const {
    CommandWords words{LAKESIM_PROGRAM, "run",       path() / "sweep.yaml", "-o",
                       path() / output, "--no-plots"};
    words.insert(words.end(), flags.begin(), flags.end());
    return words;
  }

  // Every file of a result folder, by name.
  std::map<std::string, std::string> files_in(const std::string& output) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::directory_iterator(path() / output)) {
      files[entry.path().filename()] = read(entry.path().string());
    }
    return files;
  }

  std::uintmax_t saved_bytes(const std::string& output) const {
    std::error_code none;
    for (const auto& entry : std::filesystem::directory_iterator(path() / output, none)) {
      if (entry.path().filename().string().starts_with(".lakesim-resume-")) {
        return entry.file_size(none);
      }
    }
    return 0;
  }

  void interrupt(const CommandWords& words, const std::string& output, int signal) const {
    Launched run(words);
    run.wait_until([&] { return saved_bytes(output) > 200'000; });
    run.send(signal);
    REQUIRE(run.status() != 0);
  }
};

// Nothing if lakesim was built without MPI. The ranks talk on loopback only.
std::optional<CommandWords> under_mpi([[maybe_unused]] int ranks,
                                      [[maybe_unused]] const CommandWords& command) {
#ifdef LAKESIM_MPIRUN
  CommandWords words = absl::StrSplit(
      "env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm_rsh_agent=false "
      "OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo "
      "OMPI_MCA_oob_tcp_if_include=lo ASAN_OPTIONS=detect_leaks=0",  // Open MPI itself leaks.
      ' ');
  words.insert(words.end(), {LAKESIM_MPIRUN, "--host", "localhost", "--oversubscribe", "--bind-to",
                             "none", "-n", std::to_string(ranks)});
  words.insert(words.end(), command.begin(), command.end());
  return words;
#else
  std::cout << "SKIPPED: built without Open MPI\n";
  return std::nullopt;
#endif
}

int occurrences(const std::string& text, const std::string& part) {
  return static_cast<int>(CommandWords(absl::StrSplit(text, part)).size()) - 1;
}

TEST_CASE("an interrupted sweep resumes to the same files, and earlier results stay meanwhile") {
  const int signal = GENERATE(SIGINT, SIGKILL);
  const SweepFolder folder;
  REQUIRE(Launched(folder.command("whole")).status() == 0);
  REQUIRE(Launched(folder.command("out", {"--set", "duration=1m"})).status() == 0);
  const auto earlier = folder.files_in("out");

  folder.interrupt(folder.command("out", {"-j", "1"}), "out", signal);
  CHECK(std::ranges::includes(folder.files_in("out"), earlier));

  Launched changed(folder.command("out", {"--resume", "--set", "seed=2"}));
  CHECK(changed.status() == 2);
  CHECK_THAT(changed.errors(), has("the scenario has changed"));

  Launched resumed(folder.command("out", {"--resume"}));
  CHECK(resumed.status() == 0);
  CHECK_THAT(resumed.errors(), has("Resuming with"));
  CHECK(folder.saved_bytes("out") == 0);
  CHECK((folder.files_in("out") == folder.files_in("whole")));
}

TEST_CASE("a run that was saved still gives its query log") {
  const SweepFolder folder;
  const auto logging = [&](const std::string& name) {
    return folder.command(name, {"--resume", "--query-log", folder.path() / (name + ".jsonl"),
                                 "--query-log-policy", "off"});
  };
  folder.interrupt(folder.command("out", {"-j", "1"}), "out", SIGKILL);
  REQUIRE(Launched(logging("out")).status() == 0);
  REQUIRE(Launched(logging("whole")).status() == 0);
  CHECK((folder.read("out.jsonl") == folder.read("whole.jsonl")));
}

TEST_CASE("a sweep is not resumed with another log, catalog or program") {
  const SweepFolder folder;
  const std::string log = "time,op,table\n0,read,logged\n";
  const std::string catalog = "table,partitions\nlogged,3\n";
  CommandWords command = folder.command(
      "out", {"-j", "1", "--resume", "--set", "replay=" + folder.write("log.csv", log).string(),
              "--set", "catalog=" + folder.write("catalog.csv", catalog).string()});
  folder.interrupt(command, "out", SIGKILL);
  const auto refusal = [&] {
    Launched run(command);
    CHECK(run.status() == 2);
    return run.errors();
  };

  folder.write("log.csv", log + "1,read,logged\n");
  CHECK_THAT(refusal(), has("a log or catalog has changed"));
  folder.write("log.csv", log);
  folder.write("catalog.csv", "table,partitions\nlogged,4\n");
  CHECK_THAT(refusal(), has("a log or catalog has changed"));
  folder.write("catalog.csv", catalog);
  command[0] = folder.write("lakesim", folder.read(LAKESIM_PROGRAM) + "another build");
  std::filesystem::permissions(command[0], std::filesystem::perms::owner_all);
  CHECK_THAT(refusal(), has("the build of lakesim has changed"));
}

TEST_CASE("under MPI a sweep gives the files and the table of a local run") {
  const auto [ranks, flags] =
      GENERATE(table<int, CommandWords>({{1, {}},
                                         {4, {}},
                                         {2,
                                          {"--jobs", "2", "--set", "duration=20m", "--set",
                                           "precision=10%", "--set", "max_replications=12"}}}));
  const SweepFolder folder;
  if (const auto command = under_mpi(ranks, folder.command("shared", flags))) {
    REQUIRE(Launched(folder.command("local", flags)).status() == 0);
    Launched shared(*command);
    REQUIRE(shared.status() == 0);
    CHECK(occurrences(shared.output(), "report.html") == 1);
    CHECK((folder.files_in("shared") == folder.files_in("local")));
  }
}

TEST_CASE("a sweep that was interrupted on one machine resumes under MPI") {
  const SweepFolder folder;
  if (const auto command = under_mpi(3, folder.command("out", {"--resume"}))) {
    REQUIRE(Launched(folder.command("whole")).status() == 0);
    folder.interrupt(folder.command("out", {"-j", "1"}), "out", SIGKILL);
    Launched resumed(*command);
    REQUIRE(resumed.status() == 0);
    CHECK(occurrences(resumed.errors(), "Resuming with") == 1);
    CHECK((folder.files_in("out") == folder.files_in("whole")));
  }
}

TEST_CASE("bad input under MPI gives one message") {
  const auto [flags, cause] = GENERATE(table<CommandWords, std::string>(
      {{{"--job", "2"}, "unknown flag"}, {{"--set", "duration=5"}, "needs a unit"}}));
  const SweepFolder folder;
  if (const auto command = under_mpi(3, folder.command("out", flags))) {
    Launched run(*command);
    CHECK(run.status() == 2);
    CHECK(occurrences(run.errors(), "lakesim: ") == 1);
    CHECK_THAT(run.errors(), has(cause));
  }
}

TEST_CASE("ranks refuse to pool runs of different programs") {
  const SweepFolder folder;
  CommandWords both = folder.command("out");
  const std::filesystem::path other = folder.write("lakesim", folder.read(LAKESIM_PROGRAM) + "x");
  std::filesystem::permissions(other, std::filesystem::perms::owner_all);
  both.insert(both.end(), {":", "-n", "1", other});
  if (const auto command = under_mpi(1, both)) {
    const auto module = std::filesystem::path(LAKESIM_PROGRAM).replace_filename("lakesim-mpi.so");
    std::filesystem::copy(module, folder.path());
    Launched run(*command);
    CHECK(run.status() == 2);
    CHECK_THAT(run.errors(), has("rank 1: the build of lakesim is not the same"));
  }
}

}  // namespace
}  // namespace lakesim
