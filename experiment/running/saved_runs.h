// Keeps finished runs in a file, so that an interrupted experiment can go on where it stopped.
//
// The file is named after the experiment's fingerprint and is append-only. Each record has a
// checksum, so a record that a crash cut short is dropped, with everything after it.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <string>

#include "experiment/running/executor.h"

namespace lakesim {

class SavingExecutor final : public Executor {
 public:
  struct Settings {
    std::filesystem::path folder;
    bool resume = false;  // Whether saved runs are used. They are kept either way.

    // Called once, after the inputs have been read.
    std::function<std::string()> fingerprint;
    std::function<void(const std::string&)> tell;  // Shows the user a sentence.

    // A failure to save is reported only once the experiment has run this long.
    std::chrono::seconds worth_resuming{10};
  };

  // `inner` computes the runs that are not saved, and must outlive this.
  SavingExecutor(Executor& inner, Settings settings);

  // Throws InputError if asked to resume where only another experiment's runs are saved.
  void execute(std::span<const Job> jobs, const Compute& compute, const Deliver& deliver) override;

  // Removes the saved runs of every experiment in the folder. Call it after the results are
  // written.
  void discard();

 private:
  void open();
  void index_records();
  void save(const Job& job, const RunResult& result);

  Executor* inner_;
  Settings settings_;
  std::filesystem::path path_;           // Empty until the first `execute`.
  std::map<Job, std::streamoff> saved_;  // Where the records of earlier attempts begin.
  std::ofstream file_;
  bool saving_ = true;
  std::string untold_;  // Why saving stopped, until the user has been told.
  std::uint64_t bytes_written_ = 0;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace lakesim
