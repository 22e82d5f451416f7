// Where a command's runs are computed and kept: on threads or MPI ranks, saved for --resume.
#pragma once

#include <filesystem>
#include <memory>

#include "cli/command.h"
#include "experiment/running/saved_runs.h"
#include "experiment/scenario/inputs.h"

namespace lakesim {

Flag resume_flag();

class Execution {
 public:
  // `scenario` and `inputs` must outlive it.
  Execution(const Arguments& arguments, const Setting& scenario, const Inputs& inputs,
            const std::filesystem::path& folder);

  Executor& executor() { return saving_; }

  // For when the results have been published.
  void finish() { saving_.discard(); }

 private:
  std::unique_ptr<Executor> computing_;
  SavingExecutor saving_;
};

}  // namespace lakesim
