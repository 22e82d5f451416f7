// An executor decides where runs are computed: on threads or on MPI ranks. The results are the
// same.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "sim/measuring/run_result.h"

namespace lakesim {

// One run of an experiment.
struct Job {
  std::size_t point = 0;
  std::size_t policy = 0;
  int replication = 0;

  auto operator<=>(const Job&) const = default;
};

class Executor {
 public:
  // Thread-safe.
  using Compute = std::function<RunResult(const Job&)>;
  // Called once for each job, in any order, one at a time.
  using Deliver = std::function<void(const Job&, RunResult)>;

  virtual ~Executor() = default;

  // Starts the jobs in the order given, and returns when all are delivered.
  virtual void execute(std::span<const Job> jobs, const Compute& compute,
                       const Deliver& deliver) = 0;
};

class ThreadExecutor final : public Executor {
 public:
  explicit ThreadExecutor(int threads) : threads_(threads) {}

  void execute(std::span<const Job> jobs, const Compute& compute, const Deliver& deliver) override;

 private:
  int threads_;
};

}  // namespace lakesim
