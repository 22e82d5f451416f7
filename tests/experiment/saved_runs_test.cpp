#include "experiment/running/saved_runs.h"

#include "tests/support/testing.h"

namespace lakesim {
namespace {

class SavedAttempts : public Scratch {
 public:
  // Asks for `count` runs, checks what is delivered, and gives how many had to be computed.
  int attempt(int count, bool resume, char scenario = 'a') {
    ThreadExecutor thread(1);
    SavingExecutor saving(
        thread,
        {folder, resume, [&] { return std::string(16, scenario) + "-0-" + std::string(16, '0'); },
         [&](const std::string& sentence) { told += sentence; }, std::chrono::seconds(0)});
    std::vector<Job> jobs(count);
    for (int i = 0; i < count; ++i) {
      jobs[i].replication = i;
    }
    int computed = 0;
    int delivered = 0;
    const auto compute = [&](const Job& job) {
      ++computed;
      return RunResult{.total = {.peak_bytes = job.replication / 3.0}};
    };
    saving.execute(jobs, compute, [&](const Job& job, const RunResult& result) {
      ++delivered;
      CHECK(result.total.peak_bytes == job.replication / 3.0);
    });
    CHECK(delivered == count);
    return computed;
  }

  std::filesystem::path file() const { return *std::filesystem::directory_iterator(folder); }

  std::filesystem::path folder = path() / "results";
  std::string told;
};

TEST_CASE("only the runs that were not saved are computed on resuming") {
  SavedAttempts attempts;
  CHECK(attempts.attempt(3, true) == 3);
  CHECK(attempts.attempt(5, true) == 2);
  CHECK(attempts.attempt(5, true) == 0);
}

TEST_CASE("starting again, with any scenario, loses no saved run") {
  SavedAttempts attempts;
  attempts.attempt(3, false);
  CHECK_THAT(error_of([&] { attempts.attempt(3, true, 'b'); }), has("the scenario has changed"));
  CHECK(attempts.attempt(2, false, 'b') == 2);
  CHECK(attempts.attempt(1, false) == 1);
  CHECK_THAT(attempts.told, has("--resume would use the 3 finished runs"));
  CHECK(attempts.attempt(3, true) == 0);
}

TEST_CASE("a record that was cut short anywhere, or damaged, is computed again") {
  SavedAttempts attempts;
  attempts.attempt(2, false);
  const std::string whole = attempts.read(attempts.file().string());
  for (std::size_t place = 0; place < whole.size(); place += 7) {
    std::string damaged = whole;
    damaged[place] = static_cast<char>(~damaged[place]);
    for (const std::string& content : {whole.substr(0, place), damaged}) {
      write_file(attempts.file(), content);
      CHECK(attempts.attempt(2, true) == (place < whole.size() / 2 ? 2 : 1));
      CHECK(attempts.attempt(2, true) == 0);
    }
  }
}

TEST_CASE("runs go on when they cannot be saved") {
  SavedAttempts attempts;
  attempts.folder = attempts.write("a file", "");
  CHECK(attempts.attempt(3, false) == 3);
  CHECK_THAT(attempts.told, has("No more runs can be saved"));
}

}  // namespace
}  // namespace lakesim
